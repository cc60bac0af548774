import { isDeepStrictEqual as isSame } from 'node:util';
import { isRecord } from '../../../platform/schema.ts';
import { fieldsOf, listOf } from '../format.ts';

export interface Versions<Value = unknown> {
  base: Value;
  ours: Value;
  theirs: Value;
}

export const sides = ['base', 'ours', 'theirs'] as const;

export function eachSide<Value>(make: (side: keyof Versions) => Value): Versions<Value> {
  return { base: make('base'), ours: make('ours'), theirs: make('theirs') };
}

/** Decides what both sides changed, each in its own way. */
type Arbiter = (versions: Versions) => unknown;

const isTime = /(_at|^last_updated|^generated)$/;

/** Keeps what either side added and drops what either removed. Theirs go before the item that they preceded. */
function mergeLists({ base, ours, theirs }: Versions<readonly unknown[]>, arbiter: Arbiter): unknown {
  const keysOf = (list: readonly unknown[]): Set<string> => new Set(list.map((item) => JSON.stringify(item)));
  const [inBase, inOurs, inTheirs] = [keysOf(base), keysOf(ours), keysOf(theirs)];
  const orderIn = (side: Set<string>): string =>
    [...side].filter((key) => inBase.has(key) && inOurs.has(key) && inTheirs.has(key)).join();

  if (orderIn(inTheirs) !== orderIn(inBase) && orderIn(inTheirs) !== orderIn(inOurs)) {
    if (orderIn(inOurs) !== orderIn(inBase)) return arbiter({ base, ours, theirs });
    return mergeLists({ base, ours: theirs, theirs: ours }, arbiter);
  }

  const addedBefore = new Map<string, unknown[]>();
  let added: unknown[] = [];

  for (const item of theirs) {
    const key = JSON.stringify(item);
    if (inOurs.has(key) && added.length > 0) {
      addedBefore.set(key, added);
      added = [];
    } else if (!inOurs.has(key) && !inBase.has(key)) added.push(item);
  }

  const kept = ours.flatMap((item) => {
    const key = JSON.stringify(item);
    return inBase.has(key) && !inTheirs.has(key) ? [] : [...(addedBefore.get(key) ?? []), item];
  });
  return [...kept, ...added];
}

/** A three-way merge of JSON values. Undefined stands for a key that is absent. */
export function mergeValues(versions: Versions, arbiter: Arbiter, key = ''): unknown {
  const { base, ours, theirs } = versions;
  if (isSame(base, theirs) || isSame(ours, theirs)) return ours;
  if (isSame(base, ours)) return theirs;

  if (Array.isArray(ours) && Array.isArray(theirs))
    return mergeLists({ base: listOf(base), ours, theirs }, arbiter);
  if (isTime.test(key) && typeof ours === 'string' && typeof theirs === 'string')
    return [ours, theirs].sort().at(-1);
  if (!isRecord(ours) || !isRecord(theirs)) return arbiter(versions);

  const before = fieldsOf(base);
  const entries = Object.keys({ ...ours, ...theirs }).map((name) => [
    name,
    mergeValues({ base: before[name], ours: ours[name], theirs: theirs[name] }, arbiter, name),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
