import { tryParseJson } from '../../../platform/json.ts';
import { afterValue, headAt, type Layout, type Member, membersAt, readContainer } from './members.ts';
import type { JsonText } from './rewrite.ts';

interface Parsed {
  value: unknown;
  end: number;
}

export interface Reparsed {
  value: unknown;
  layout: Layout;
  /** For each changed object that has the keys it had, those whose values differ. */
  changedKeys: Map<unknown, string[]>;
}

/** Deeper than this, a changed value is small enough to parse whole. */
const deepest = 4;

/** An object with no prototype takes thousands of keys several times faster, and `__proto__` like any other. */
function objectOf(members: Member[], values: unknown[]): object {
  const object = Object.create(null);
  members.forEach(({ key = '' }, index) => {
    object[key] = values[index];
  });
  return Object.setPrototypeOf(object, Object.prototype);
}

class Reparser {
  readonly layout: Layout = new Map();
  readonly changedKeys = new Map<unknown, string[]>();

  constructor(
    private readonly old: JsonText,
    private readonly bytes: Buffer,
  ) {}

  /** The value at `start`, which takes the place of `before` at `oldStart`. */
  changed(start: number, oldStart: number, before: unknown, depth: number): Parsed {
    const { old, bytes } = this;
    const isSameContainer = before instanceof Object && bytes[start] === old.bytes[oldStart];
    if (!isSameContainer || depth > deepest) return this.fresh(start);

    // A key that the text has twice leaves a member whose value is not known.
    const oldMembers = old.layout?.get(oldStart) ?? membersAt(old.bytes, oldStart);
    if (new Set(oldMembers.map(({ key }, index) => key ?? index)).size < oldMembers.length)
      return this.fresh(start);

    const values: unknown[] = [];
    const differing: string[] = [];
    const { members, end } = readContainer(bytes, start, (at, index) => {
      const former = oldMembers[index];
      const held = (before as Record<string, unknown>)[former?.key ?? index];
      const kept = former && this.keptAt(at, former);
      if (kept) {
        values.push(held);
        return kept;
      }

      const { key, valueStart } = headAt(bytes, start, at);
      const { value, end } =
        former && former.key === key
          ? this.changed(valueStart, former.valueStart, held, depth + 1)
          : this.fresh(valueStart);
      values.push(value);
      differing.push(key ?? '');
      return { key, start: at, valueStart, end };
    });

    this.layout.set(start, members);
    if (Array.isArray(before)) return { value: values, end };

    const value = objectOf(members, values);
    const hasSameKeys =
      members.length === oldMembers.length &&
      members.every(({ key }, index) => key === oldMembers[index]?.key);
    if (hasSameKeys) this.changedKeys.set(value, differing);
    return { value, end };
  }

  /** The old member's new place, if it stands unchanged at `at`. One more byte tells 12 from 123. */
  private keptAt(at: number, { key, start, valueStart, end }: Member): Member | undefined {
    const shift = at - start;
    const isKept =
      end + shift < this.bytes.length &&
      this.old.bytes.compare(this.bytes, at, end + shift + 1, start, end + 1) === 0;
    return isKept ? { key, start: at, valueStart: valueStart + shift, end: end + shift } : undefined;
  }

  private fresh(start: number): Parsed {
    const end = afterValue(this.bytes, start);
    const value = tryParseJson(this.bytes.toString('utf8', start, end));
    if (value === undefined) throw new SyntaxError(`No value at ${start}`);
    return { value, end };
  }
}

/**
 * The value of `bytes`, given that `old` holds the object `before`. Only what differs is parsed, and the rest
 * keeps its identity. Undefined leaves it to a full parse, which can say what is wrong.
 */
export function reparseJson(old: JsonText, before: object, bytes: Buffer): Reparsed | undefined {
  const [start, oldEnd] = [old.bytes.indexOf('{'), old.bytes.lastIndexOf('}') + 1];
  if (!bytes.subarray(0, start + 1).equals(old.bytes.subarray(0, start + 1))) return undefined;

  try {
    const reparser = new Reparser(old, bytes);
    const { value, end } = reparser.changed(start, start, before, 0);
    const { layout, changedKeys } = reparser;
    return bytes.subarray(end).equals(old.bytes.subarray(oldEnd))
      ? { value, layout, changedKeys }
      : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
