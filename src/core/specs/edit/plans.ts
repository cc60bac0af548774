import { FoundryError } from '../../../platform/errors.ts';
import type { Project } from '../../project.ts';
import type { Draft } from '../draft.ts';
import { fitted } from '../fitted.ts';
import { type Fields, type Folder, rootId } from '../format.ts';
import type { Spec } from '../spec.ts';
import { SpecStore } from '../store.ts';
import { type PlannedNode, plant, storedForm } from './planting.ts';

export interface NewSpec {
  name: string;
  folder: Folder;
  metadata: Fields;
  dryRun?: boolean;
}

function slugOf(name: string): string {
  const words = name
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['spec'];
  return [...words.join('-')].slice(0, 48).join('').replace(/-$/, '');
}

export function createSpec(project: Project, spec: NewSpec, fill: (draft: Draft) => void): Promise<Spec> {
  const { name, folder, metadata, dryRun } = spec;

  const begin = (draft: Draft): void => {
    draft.setTop({
      title: name,
      metadata: { description: '', objectives: [], assumptions: [], ...metadata },
    });
    draft.set(rootId, storedForm({ type: 'spec', title: name }, null));
    fill(draft);
  };
  return project.use(SpecStore).create(slugOf(name), folder, begin, dryRun);
}

/** A phase's children, and a last node that waits for them all and runs the tests. */
export function closedChildren(
  { title, children = [] }: PlannedNode,
  testRecipe: string | undefined,
): PlannedNode[] {
  const metadata = { checks: testRecipe && [testRecipe] };
  return [...children, { type: 'verify', title: `Verify: ${title}`, metadata, dependsOn: children }];
}

export interface AddedPhases {
  phase_ids: string[];
  /** The id that each of the first keys came to stand for. */
  keys?: Record<string, string>;
}

/** Adds phases at the end. One that names no dependencies waits for the one before. */
export function addPhases(draft: Draft, phases: PlannedNode[], testRecipe: string | undefined): AddedPhases {
  const { root } = draft;
  if (!root) throw new FoundryError('INVALID_FORMAT', `${draft.id} has no root node.`, 'See spec validate.');

  let previous: string | PlannedNode | undefined = draft.phases.at(-1)?.id;
  const planned = phases.map((phase) => {
    const dependsOn = phase.dependsOn ?? (previous ? [previous] : []);
    previous = { ...phase, dependsOn, children: closedChildren(phase, testRecipe) };
    return previous;
  });

  const ids = plant(draft, root.id, planned);
  const keyed = [...ids].flatMap(([{ key }, id]) => (key ? [[key, id]] : []));
  return {
    phase_ids: planned.map((phase) => ids.get(phase) as string),
    keys: keyed.length > 0 ? fitted(Object.fromEntries(keyed), 1_500) : undefined,
  };
}
