import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../../platform/schema.ts';
import { type Member, membersAt } from './members.ts';

/** A member of the new value, with the index of the old member that it continues. */
interface Entry {
  index?: number;
  key?: string;
  before?: unknown;
  after: unknown;
}

type JsonObject = Readonly<Record<string, unknown>>;

function objectEntries(members: Member[], before: JsonObject, after: JsonObject): Entry[] {
  // Of members with one key, the parser took the last, so the others are left as they are.
  const last = new Map(members.map(({ key }, index) => [key, index]));
  const kept = members.map(({ key = '' }, index) => {
    const value = Object.hasOwn(after, key) ? after[key] : undefined;
    return { index, before: last.get(key) === index ? before[key] : value, after: value };
  });
  const added = Object.keys(after)
    .filter((key) => !last.has(key))
    .map((key) => ({ key, after: after[key] }));

  return [...kept, ...added].filter((entry) => entry.after !== undefined);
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
  private run = { start: 0, end: 0 };
  private readonly unit: string;

  constructor(private readonly bytes: Buffer) {
    this.unit = bytes.toString('latin1', 0, 1_000).match(/\n([ \t]+)"/)?.[1] ?? '  ';
  }

  keep(start: number, end: number): void {
    if (start !== this.run.end) {
      this.pieces.push(this.bytes.subarray(this.run.start, this.run.end));
      this.run.start = start;
    }
    this.run.end = end;
  }

  finish(): Buffer {
    this.write('');
    return Buffer.concat(this.pieces);
  }

  /** `margin` is the line break and indentation before the value's line; '' where members share a line. */
  value(start: number, end: number, { before, after }: Entry, margin: string): void {
    const areObjects = before !== after && isRecord(before) && isRecord(after);
    const areArrays = before !== after && Array.isArray(before) && Array.isArray(after);
    const members = areObjects || areArrays ? membersAt(this.bytes, start) : [];
    const entries = areObjects
      ? objectEntries(members, before, after)
      : areArrays
        ? arrayEntries(before, after)
        : [];

    if (members.length > 0 && entries.length > 0) this.container(start, end, members, entries);
    else if (before === after) this.keep(start, end);
    else this.write(this.fresh(after, margin));
  }

  private container(start: number, end: number, members: Member[], entries: Entry[]): void {
    const opened = (members[0] as Member).start;
    const margin = this.bytes.toString('latin1', start, opened).match(/\r?\n[ \t]*$/)?.[0] ?? '';
    this.keep(start, opened);

    for (const [place, entry] of entries.entries()) {
      const member = members[entry.index ?? -1];
      const previous = entry.index ? members[entry.index - 1] : undefined;

      if (place > 0 && member && previous) this.keep(previous.end, member.start);
      else if (place > 0) this.write(`,${margin || ' '}`);

      if (member) {
        this.keep(member.start, member.valueStart);
        this.value(member.valueStart, member.end, entry, margin);
      } else {
        const label = entry.key === undefined ? '' : `${JSON.stringify(entry.key)}: `;
        this.write(label + this.fresh(entry.after, margin));
      }
    }
    this.keep((members.at(-1) as Member).end, end);
  }

  private fresh(value: unknown, margin: string): string {
    return JSON.stringify(value, null, margin ? this.unit : '').replaceAll('\n', margin);
  }

  private write(text: string): void {
    this.pieces.push(this.bytes.subarray(this.run.start, this.run.end), Buffer.from(text));
    this.run = { start: 0, end: 0 };
  }
}

/**
 * The bytes of `after`, given that `bytes` hold `before`. What did not change keeps its spelling:
 * `1.0`, escapes, key order, inline lists, line ends and a byte order mark.
 */
export function rewriteJson(bytes: Buffer, before: JsonObject, after: JsonObject): Buffer {
  const [start, end] = [bytes.indexOf('{'), bytes.lastIndexOf('}') + 1];
  const rewriter = new Rewriter(bytes);

  rewriter.keep(0, start);
  rewriter.value(start, end, { before, after }, '\n');
  rewriter.keep(end, bytes.length);
  return rewriter.finish();
}
