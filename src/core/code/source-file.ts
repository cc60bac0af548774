import { addTo } from '../../platform/collections.ts';
import { clip, excerpt } from '../../platform/text.ts';
import { type Definition, namePath } from './scanner/definitions.ts';
import type { Language } from './scanner/language.ts';
import { word } from './scanner/lexer.ts';
import { type Role, roles, type Scan, scan } from './scanner/scan.ts';

/** One place where code names something. */
export interface Use {
  name: string;
  offset: number;
  role: Role;
  /** It follows `.`, `->` or `::`. */
  isMember: boolean;
}

/** How many of a sorted sequence's values are below `limit`. */
function countBelow(length: number, valueAt: (index: number) => number | undefined, limit: number): number {
  let [low, high] = [0, length];

  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((valueAt(middle) ?? 0) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** It looks behind, so that it is tried in one place only. */
const access = /(?<=(\.?)([\w$]*)(?:(?:::)?<[^<>]*>|(?<=super)\([^()]*\))?\s*[?!]?(\.|->|::)\s*#?)/y;

const nowhere: readonly number[] = [];

/** One version of one file. It is scanned when first asked about. */
export class SourceFile {
  private readonly places = new Map<string, readonly number[]>();
  private readonly uses = new Map<string, Use[]>();
  private scanned?: Scan;
  private lineStarts?: number[];
  private byStart?: Definition[];
  private byName?: Map<string, Definition[]>;
  private imports?: Map<string, string[]>;

  constructor(
    readonly path: string,
    readonly text: string,
    readonly language: Language,
  ) {}

  private get scan(): Scan {
    this.scanned ??= scan(this.text, this.language);
    return this.scanned;
  }

  get definitions(): Definition[] {
    return this.scan.definitions;
  }

  lineAt(offset: number): number {
    const starts = this.lines();
    return countBelow(starts.length, (index) => starts[index], offset + 1);
  }

  lineText(offset: number): string {
    const line = this.lineAt(offset);
    const [start = 0, end] = this.lines().slice(line - 1, line + 1);
    return excerpt(this.text.slice(start, end).trimEnd(), offset - start, 120).trim();
  }

  qualifiedName(definition: Definition): string {
    const isTitled = definition.kind === 'test' && this.language.family === 'javascript';
    return clip(namePath(definition).join(isTitled ? ' > ' : this.language.separator), 200);
  }

  signature({ start, signatureEnd }: Definition): string {
    const written = this.text.slice(start, Math.min(signatureEnd, start + 2_000));
    const code = written.replace(/\/\*[\s\S]*?\*\/|\s(?:\/\/|#) .*/g, '');
    return clip(code.replace(/\s+/g, ' ').replace(/\( /g, '(').replace(/,? \)/g, ')').trim(), 240);
  }

  /** Whether no other file can call it, as with a static function that is not in a header. */
  keepsToItself(definition: Definition): boolean {
    const { fileLocal } = this.language;
    if (!fileLocal || !/\.c(?:c|pp|xx)?$/i.test(this.path)) return false;
    return fileLocal.test(this.text.slice(definition.start, definition.nameStart));
  }

  /** Whether the text holds `piece` with no letter or digit next to it. */
  mentions(piece: string): boolean {
    return this.placesOf(piece).length > 0;
  }

  /** The innermost definition that holds `offset`. */
  definitionAt(offset: number): Definition | undefined {
    this.byStart ??= this.definitions.toSorted((a, b) => a.start - b.start);
    const sorted = this.byStart;
    let index = countBelow(sorted.length, (each) => sorted[each]?.start, offset + 1) - 1;

    // A macro has no parent, though it may be defined in the middle of a function.
    while (sorted[index]?.kind === 'macro' && !sorted[index]?.parent && (sorted[index]?.end ?? 0) <= offset)
      index--;

    let definition = sorted[index];
    while (definition && definition.end <= offset) definition = definition.parent;
    return definition;
  }

  usesOf(name: string): readonly Use[] {
    const places = this.placesOf(name);
    if (places.length === 0) return [];

    const uses =
      this.uses.get(name) ??
      places.flatMap((at) => this.usesBetween(at, at + 1)).filter((use) => use.name === name);
    this.uses.set(name, uses);
    return uses;
  }

  usesBetween(start: number, end: number): Use[] {
    const { words } = this.scan;
    const uses: Use[] = [];

    for (
      let index = countBelow(words.length, (each) => words[each], start * 8);
      index < words.length;
      index++
    ) {
      const packed = words[index] as number;
      const offset = packed >> 3;
      if (offset >= end) break;

      uses.push({
        name: this.wordAt(offset),
        offset,
        role: roles[packed & 3] as Role,
        isMember: (packed & 4) !== 0,
      });
    }
    return uses;
  }

  /** What a member is reached through, as `file` and `.` in `file.read`. */
  accessOf({ offset }: Use): { receiver: string; link: string; isChained: boolean } {
    const before = this.text.slice(Math.max(0, offset - 120), offset);
    access.lastIndex = before.length;

    const [, dot, receiver = '', link = '.'] = access.exec(before) ?? [];
    return { receiver, link, isChained: dot === '.' };
  }

  /** The text of each import statement that holds the word. */
  importsOf(name: string): string[] {
    if (!this.imports) {
      this.imports = new Map();
      const statements = this.scan.imports.map(({ start, end }) => this.text.slice(start, end));

      for (const statement of statements.flatMap((text) =>
        this.language.folderScope ? text.split('\n') : text,
      )) {
        for (const each of new Set(statement.match(/[\w$\u00a1-\uffff]+|\*/g))) {
          addTo(this.imports, each, statement);
        }
      }
    }
    return this.imports.get(name) ?? [];
  }

  named(name: string): Definition[] {
    if (!this.scanned && !this.mayDefine(name)) return [];

    if (!this.byName) {
      this.byName = new Map();
      for (const definition of this.definitions) addTo(this.byName, definition.name, definition);
    }
    return this.byName.get(name) ?? [];
  }

  private mayDefine(name: string): boolean {
    const { text, language } = this;
    if (!/^[\w$]+$/.test(name) || name === 'default') return true;

    return this.placesOf(name).some((at) => {
      language.definitionCue.lastIndex = at;
      return language.definitionCue.test(text);
    });
  }

  /** Where the word stands, be it in code, a comment or a string. */
  private placesOf(name: string): readonly number[] {
    const known = name === '' ? nowhere : this.places.get(name);
    if (known) return known;

    const { text } = this;
    const places: number[] = [];

    for (let at = text.indexOf(name); at !== -1; at = text.indexOf(name, at + name.length)) {
      if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + name.length))) places.push(at);
    }
    this.places.set(name, places.length > 0 ? places : nowhere);
    return places;
  }

  private wordAt(offset: number): string {
    word.lastIndex = offset;
    return word.exec(this.text)?.[0] ?? '';
  }

  private lines(): number[] {
    if (this.lineStarts) return this.lineStarts;

    this.lineStarts = [0];
    for (let at = this.text.indexOf('\n'); at !== -1; at = this.text.indexOf('\n', at + 1)) {
      this.lineStarts.push(at + 1);
    }
    return this.lineStarts;
  }
}
