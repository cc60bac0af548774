import { groupBy } from '../../../platform/collections.ts';
import type { Definition } from './definitions.ts';
import { wordAt } from './lexer.ts';
import { countBelow, type Span } from './spans.ts';

/** What a word does where it stands. */
const roles = ['mention', 'call', 'import'] as const;
type Role = (typeof roles)[number];

/** One place where code names something. */
export interface Use {
  name: string;
  offset: number;
  role: Role;
  /** It follows `.`, `->` or `::`. */
  isMember: boolean;
}

/** A use as one number, which sorts by offset. A file has too many for an object each. */
export function packUse(offset: number, role: Role, isMember: boolean): number {
  return offset * 8 + (isMember ? 4 : 0) + (role === 'import' ? 2 : role === 'call' ? 1 : 0);
}

interface Nest {
  definition: Definition;
  /** Not always the parent: a macro has none, though it may be defined in the middle of a function. */
  around?: Nest;
}

function holderOf(nest: Nest | undefined, offset: number): Nest | undefined {
  let holder = nest;
  while (holder && holder.definition.end <= offset) holder = holder.around;
  return holder;
}

/** What a scan found, and the look-ups in it. */
export class Scanned {
  private byName?: Map<string, Definition[]>;
  private byStart?: Nest[];

  constructor(
    private readonly source: string,
    /** In the order of their names. */
    readonly definitions: Definition[],
    /** Each word of code that defines nothing, packed and in order. */
    private readonly uses: Int32Array,
    readonly imports: Span[],
  ) {}

  named(name: string): Definition[] {
    this.byName ??= groupBy(this.definitions, (definition) => definition.name);
    return this.byName.get(name) ?? [];
  }

  definitionAt(offset: number): Definition | undefined {
    const nests = this.nests();
    const begun = countBelow(nests.length, (index) => nests[index]?.definition.start, offset + 1);
    return holderOf(nests[begun - 1], offset)?.definition;
  }

  usesIn({ start, end }: Span): Use[] {
    const { source, uses } = this;
    const indexOf = (offset: number): number => countBelow(uses.length, (index) => uses[index], offset * 8);

    return Array.from(uses.subarray(indexOf(start), indexOf(end)), (packed) => ({
      name: wordAt(source, packed >> 3),
      offset: packed >> 3,
      role: roles[packed & 3] as Role,
      isMember: (packed & 4) !== 0,
    }));
  }

  private nests(): Nest[] {
    if (this.byStart) return this.byStart;

    this.byStart = [];
    for (const definition of this.definitions.toSorted((a, b) => a.start - b.start)) {
      this.byStart.push({ definition, around: holderOf(this.byStart.at(-1), definition.start) });
    }
    return this.byStart;
  }
}
