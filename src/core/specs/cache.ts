import { readFileSync, statSync } from 'node:fs';
import { FoundryError } from '../../platform/errors.ts';
import { settledStamp, tickMs } from '../../platform/file-stamp.ts';
import { replaceFile } from '../../platform/replace-file.ts';
import { isRecord } from '../../platform/schema.ts';
import { isDocument } from './document.ts';
import { reparseJson } from './json/reparse.ts';
import type { JsonText } from './json/rewrite.ts';
import { requireWithin } from './limits.ts';
import type { Spec } from './spec.ts';

export interface Loaded extends JsonText {
  spec: Spec;
}

const mostKept = 16;

/** Another server's write changes a few lines, so the rest of what was read is kept. */
function updated(old: Loaded, bytes: Buffer): Loaded | undefined {
  if (old.bytes.equals(bytes)) return old;

  const { value, layout, changedKeys } = reparseJson(old, old.spec.document, bytes) ?? {};
  const changed = isRecord(value) ? changedKeys?.get(value.hierarchy) : undefined;
  return isDocument(value, changed) ? { bytes, layout, spec: old.spec.revised(value, changed) } : undefined;
}

/** Parsed specs that are never stale: a file that may have changed is compared byte for byte. */
export class SpecCache {
  private readonly entries = new Map<string, { loaded: Loaded; stamp?: string }>();

  read(path: string, parse: (bytes: Buffer) => Spec): Loaded {
    const stats = statSync(path, { bigint: true });
    const stamp = settledStamp(stats);
    const cached = this.entries.get(path);
    if (stamp && cached?.stamp === stamp) return cached.loaded;

    if (!stats.isFile()) throw new FoundryError('INVALID_FORMAT', `${path} is not a file.`, 'Move it away.');
    requireWithin(path, Number(stats.size) / 2 ** 20, 'MB');

    const bytes = readFileSync(path);
    const loaded = (cached && updated(cached.loaded, bytes)) ?? { bytes, spec: parse(bytes) };
    this.keep(path, loaded, stamp);
    return loaded;
  }

  /** Whether the file still has these bytes. Unlike `read`, it does not mind what else it may have. */
  holds(path: string, bytes: Buffer): boolean {
    const stats = statSync(path, { bigint: true });
    const cached = this.entries.get(path);
    if (cached?.stamp && cached.stamp === settledStamp(stats)) return cached.loaded.bytes.equals(bytes);

    return Number(stats.size) === bytes.length && readFileSync(path).equals(bytes);
  }

  /** The file is dated a moment back, so that any later edit differs in time and it need not be read again. */
  write(path: string, loaded: Loaded, beforeRename?: () => void): void {
    requireWithin('The spec to be saved', loaded.bytes.length / 2 ** 20, 'MB');

    const modified = new Date(Date.now() - 2 * tickMs.fine);
    replaceFile(path, loaded.bytes, { modified, beforeRename });

    const stats = statSync(path, { bigint: true });
    const isOurs = Math.abs(Number(stats.mtimeMs) - modified.getTime()) <= 1;
    this.keep(path, loaded, isOurs ? settledStamp(stats) : undefined);
  }

  private keep(path: string, loaded: Loaded, stamp?: string): void {
    this.entries.delete(path);
    this.entries.set(path, { loaded, stamp });

    const [oldest = ''] = this.entries.keys();
    if (this.entries.size > mostKept) this.entries.delete(oldest);
  }
}
