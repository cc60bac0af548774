import type { Spec } from '../../core/specs/spec.ts';
import { SpecStore } from '../../core/specs/store.ts';
import type { Context } from '../operation.ts';

type Reader = Pick<Context, 'use' | 'warn'>;

/** The spec that a call names, with a warning if another copy of it may hold other work. */
export function openSpec({ use, warn }: Reader, id?: string): Spec {
  const spec = use(SpecStore).open(id);
  const split = use(SpecStore).splitOf(spec.id);

  if (split) warn(`${split.message} This is only the ${spec.folder} one. ${split.remediation}`);
  return spec;
}

/** For what is asked just after a spec is filed: with none active, it means the one completed last. */
export function openCurrentSpec({ use, warn }: Reader, id?: string): Spec {
  const store = use(SpecStore);
  const filed = id === undefined && store.files(['active']).length === 0 ? store.lastCompleted() : undefined;

  if (filed) warn(`No spec is active, so this is ${filed}, which was completed last.`);
  return openSpec({ use, warn }, id ?? filed);
}
