import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../../platform/schema.ts';
import { type Layout, type Member, membersAt } from './members.ts';

/** JSON as bytes. `layout` spares the next rewrite from scanning the containers that the last one passed through. */
export interface JsonText {
  bytes: Buffer;
  layout?: Layout;
  /** The memory behind `bytes`, and behind the version before, which the next rewrite writes over. */
  memory?: { own: Buffer; spare?: Buffer };
}

/** A member of the new value, with the index of the old member that it continues. */
interface Entry {
  index?: number;
  key?: string;
  before?: unknown;
  after: unknown;
}

type JsonObject = Readonly<Record<string, unknown>>;

function objectEntries(members: Member[], before: JsonObject, after: JsonObject): Entry[] {
  const seen = new Set<string>();
  const entries: Entry[] = [];

  // Of members with one key, the parser took the last, so the others are left as they are.
  for (let index = members.length - 1; index >= 0; index--) {
    const key = members[index]?.key ?? '';
    const value = Object.hasOwn(after, key) ? after[key] : undefined;
    if (value !== undefined)
      entries.push({ index, key, before: seen.has(key) ? value : before[key], after: value });
    seen.add(key);
  }

  const added = Object.keys(after).filter((key) => !seen.has(key) && after[key] !== undefined);
  return [...entries.reverse(), ...added.map((key) => ({ key, after: after[key] }))];
}

function arrayEntries(before: unknown[], after: unknown[]): Entry[] {
  const shared = Math.min(before.length, after.length);
  let tail = 0;
  while (tail < shared && isDeepStrictEqual(before.at(-1 - tail), after.at(-1 - tail))) tail++;

  return after.map((value, place) => {
    const isInTail = place >= after.length - tail;
    if (!isInTail && place >= before.length - tail) return { after: value };

    const index = isInTail ? place + before.length - after.length : place;
    return { index, before: before[index], after: value };
  });
}

class Rewriter {
  private readonly pieces: Buffer[] = [];
  private readonly layout: Layout = new Map();
  private readonly unit: string;
  /** The old bytes that are being kept and are not yet among the pieces. */
  private run = { start: 0, end: 0 };
  private length = 0;

  constructor(private readonly old: JsonText) {
    this.unit = old.bytes.toString('latin1', 0, 1_000).match(/\n([ \t]+)"/)?.[1] ?? '  ';
  }

  keep(start: number, end: number): void {
    if (start !== this.run.end) {
      this.write('');
      this.run.start = start;
    }
    this.run.end = end;
    this.length += end - start;
  }

  finish(): JsonText {
    this.write('');
    const { length, layout, old } = this;
    const spare = old.memory?.spare;
    const own = spare && spare.length >= length ? spare : Buffer.allocUnsafeSlow(length + 65_536);

    let filled = 0;
    for (const piece of this.pieces) filled += piece.copy(own, filled);
    return { bytes: own.subarray(0, length), layout, memory: { own, spare: old.memory?.own } };
  }

  /** `margin` is the line break and indentation before the value's line; '' where members share a line. */
  value(start: number, end: number, { before, after }: Entry, margin: string): void {
    const areObjects = before !== after && isRecord(before) && isRecord(after);
    const areArrays = before !== after && Array.isArray(before) && Array.isArray(after);

    if (areObjects || areArrays) {
      const members = this.old.layout?.get(start) ?? membersAt(this.old.bytes, start);
      const entries = areObjects
        ? objectEntries(members, before, after)
        : arrayEntries(before as [], after as []);

      if (members.length > 0 && entries.length > 0) this.container(start, end, members, entries);
      else if (members.length === entries.length) this.keep(start, end);
      else this.write(this.fresh(after, margin));
    } else if (before === after) this.keep(start, end);
    else this.write(this.fresh(after, margin));
  }

  private container(start: number, end: number, members: Member[], entries: Entry[]): void {
    const opened = (members[0] as Member).start;
    const margin = this.old.bytes.toString('latin1', start, opened).match(/\r?\n[ \t]*$/)?.[0] ?? '';
    const written: Member[] = [];
    this.layout.set(this.length, written);
    this.keep(start, opened);

    for (const entry of entries) {
      const member = entry.index === undefined ? undefined : members[entry.index];
      const previous = entry.index ? members[entry.index - 1] : undefined;

      if (written.length > 0 && member && previous) this.keep(previous.end, member.start);
      else if (written.length > 0) this.write(`,${margin || ' '}`);
      written.push(this.member(entry, member, margin));
    }
    this.keep((members.at(-1) as Member).end, end);
  }

  private member(entry: Entry, old: Member | undefined, margin: string): Member {
    const { key, after } = entry;
    const start = this.length;
    if (old) this.keep(old.start, old.valueStart);
    else if (key !== undefined) this.write(`${JSON.stringify(key)}: `);

    const valueStart = this.length;
    if (old) this.value(old.valueStart, old.end, entry, margin);
    else this.write(this.fresh(after, margin));
    return { key, start, valueStart, end: this.length };
  }

  private fresh(value: unknown, margin: string): string {
    return JSON.stringify(value, null, margin ? this.unit : '').replaceAll('\n', margin);
  }

  private write(text: string): void {
    const bytes = Buffer.from(text);
    this.pieces.push(this.old.bytes.subarray(this.run.start, this.run.end), bytes);
    this.run = { start: 0, end: 0 };
    this.length += bytes.length;
  }
}

/**
 * The text of `after`, given that `old` holds `before`. What did not change keeps its spelling:
 * `1.0`, escapes, key order, inline lists, line ends and a byte order mark.
 */
export function rewriteJson(old: JsonText, before: JsonObject, after: JsonObject): JsonText {
  const { bytes } = old;
  const [start, end] = [bytes.indexOf('{'), bytes.lastIndexOf('}') + 1];
  const rewriter = new Rewriter(old);

  rewriter.keep(0, start);
  rewriter.value(start, end, { before, after }, '\n');
  rewriter.keep(end, bytes.length);
  return rewriter.finish();
}
