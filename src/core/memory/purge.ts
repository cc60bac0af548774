import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseLine } from '../../platform/append-log.ts';
import { ifPresent } from '../../platform/files.ts';
import { betweenGitUpdates, lastLook, requireKept, stillHolding } from '../../platform/git-updates.ts';
import { replaceFile } from '../../platform/replace-file.ts';
import { isRecord } from '../../platform/schema.ts';
import { mask } from '../../platform/secrets.ts';
import { type Change, isAboutEntity, isChange } from './change.ts';
import type { GraphLog } from './graph-log.ts';
import { memoryFile } from './memory.ts';

/** An entity by its exact name, or a text in any letter case, or both. */
export interface PurgeTarget {
  entity?: string;
  text?: string;
}

type Test = (value: unknown) => boolean;

function holding(text: string | undefined): Test {
  const wanted = text?.toLowerCase();
  const holds: Test = (value) => {
    if (Array.isArray(value)) return value.some(holds);
    if (isRecord(value)) return Object.entries(value).some(holds);
    return wanted !== undefined && value !== undefined && String(value).toLowerCase().includes(wanted);
  };
  return holds;
}

/** What is left of a change, which is the change itself if it is untouched. */
function purged(change: Change, entity: string | undefined, holds: Test): Change | undefined {
  if (change.op === 'void') return change;

  const names = isAboutEntity(change) ? [change.name] : [change.from, change.to];
  if (names.some((name) => name === entity || holds(name))) return undefined;

  if (!isAboutEntity(change)) {
    if (holds(change.relationType)) return undefined;
    return change.op !== 'unrelate' && holds(change.metadata) ? { ...change, metadata: {} } : change;
  }
  if (change.op === 'delete') return change;

  const left = holds(change.observations)
    ? { ...change, observations: change.observations.filter((text) => !holds(text)) }
    : change;
  return left.op === 'add' && holds(left.entityType) ? { ...left, entityType: mask } : left;
}

/* The file is handled as bytes, in `latin1`, so that a damaged line that is kept stays exactly as it is. */

const decoded = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();
const encoded = (change: Change): string => Buffer.from(JSON.stringify(change)).toString('latin1');

function purgedLines(path: string, { entity, text }: PurgeTarget): { lines: string[]; count: number } {
  const holds = holding(text);
  const written = [text, text && JSON.stringify(text).slice(1, -1)].map(holding);
  let count = 0;

  const lines = (ifPresent(() => readFileSync(path, 'latin1')) ?? '').split('\n').flatMap((bytes) => {
    const line = decoded(bytes);
    const change = parseLine(line);
    const mentions = (): boolean =>
      written.some((test) => test(line)) || (entity !== undefined && line.includes(JSON.stringify(entity)));

    const left = isChange(change) ? purged(change, entity, holds) : undefined;
    if (isChange(change) ? left === change : !mentions()) return [bytes];

    count++;
    return left ? [encoded(left)] : [];
  });
  return { lines, count };
}

/** A call that ends the file and promises more lines could be taken for a killed writer's, and cancelled. */
function withLastCallEnded(lines: string[]): string[] {
  for (let index = lines.length - 1; index >= 0; index--) {
    const change = parseLine(decoded(lines[index] as string));
    if (isChange(change))
      return change.more ? lines.with(index, encoded({ ...change, more: undefined })) : lines;
  }
  return lines;
}

/** How many lines `purge` would change. */
export function countPurged(log: GraphLog, target: PurgeTarget): number {
  return purgedLines(log.path, target).count;
}

/** Rewrites the log as if the target had never been stored, and returns how many lines that changed. */
export async function purge(log: GraphLog, target: PurgeTarget, now: number): Promise<number> {
  log.append([], now);

  const folder = dirname(log.path);
  const isUnchanged = stillHolding([log.path]);
  const { lines, count } = purgedLines(log.path, target);
  if (count === 0) return 0;

  const bytes = Buffer.from(withLastCallEnded(lines).join('\n'), 'latin1');
  const beforeRename = (): void => lastLook(folder, memoryFile, isUnchanged);
  await betweenGitUpdates(folder, () => replaceFile(log.path, bytes, { beforeRename }));
  await requireKept(folder, memoryFile, () => ifPresent(() => readFileSync(log.path).equals(bytes)) === true);
  return count;
}
