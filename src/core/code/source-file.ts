import { addTo, groupBy } from '../../platform/collections.ts';
import { clip, escapeRegExp, excerpt } from '../../platform/text.ts';
import { type Definition, namePath } from './scanner/definitions.ts';
import type { Language } from './scanner/language.ts';
import { LazyScan } from './scanner/lazy-scan.ts';
import { word, wordsIn } from './scanner/lexer.ts';
import { type Role, roles } from './scanner/scan.ts';
import { countBelow, placesOf, type Span } from './scanner/spans.ts';

/** One place where code names something. */
export interface Use {
  name: string;
  offset: number;
  role: Role;
  /** It follows `.`, `->` or `::`. */
  isMember: boolean;
}

/** It looks behind, so that it is tried in one place only. */
const access = /(?<=(\.?)([\w$]*)(?:(?:::)?<[^<>]*>|(?<=super)\([^()]*\))?\s*[?!]?(\.|->|::)\s*#?)/y;

const nowhere: readonly Span[] = [];

/** One version of one file. Each part of it is scanned when first asked about. */
export class SourceFile {
  private readonly places = new Map<string, readonly Span[]>();
  private readonly uses = new Map<string, Use[]>();
  private readonly scan: LazyScan;
  private lineStarts?: number[];
  private imports?: Map<string, string[]>;

  constructor(
    readonly path: string,
    readonly text: string,
    readonly language: Language,
  ) {
    this.scan = new LazyScan(text, language);
  }

  get definitions(): Definition[] {
    return this.scan.whole().definitions;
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
    const scan = this.scan.covering([{ start: offset, end: offset + 1 }]);
    scan.byStart ??= scan.definitions.toSorted((a, b) => a.start - b.start);

    const sorted = scan.byStart;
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

    const known = this.uses.get(name);
    if (known) return known;

    const { words } = this.scan.covering(places);
    const uses = places
      .flatMap(({ start }) => this.usesAmong(words, start, start + 1))
      .filter((use) => use.name === name);
    this.uses.set(name, uses);
    return uses;
  }

  usesBetween(start: number, end: number): Use[] {
    return this.usesAmong(this.scan.covering([{ start, end }]).words, start, end);
  }

  private usesAmong(words: Int32Array, start: number, end: number): Use[] {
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
    if (!this.language.importEnd) return [];

    if (!this.imports) {
      this.imports = new Map();
      const statements = this.scan
        .covering(this.placesOf(name))
        .imports.map(({ start, end }) => this.text.slice(start, end));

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
    const places = this.scan.isWhole ? undefined : this.placesThatMayDefine(name);
    if (places?.length === 0) return [];

    const scan = places ? this.scan.covering(places) : this.scan.whole();
    scan.byName ??= groupBy(scan.definitions, (definition) => definition.name);
    return scan.byName.get(name) ?? [];
  }

  private placesThatMayDefine(name: string): readonly Span[] {
    const { text, language } = this;
    const words = wordsIn(name);
    const places = this.placesOf(words[0] ?? '');

    // `Suite.Name` is written `TEST(Suite, Name)`, and a nameless default export has no cue.
    if (words[0] !== name || name === 'default') {
      return new RegExp(words.map(escapeRegExp).join('\\W+')).test(text) ? places : nowhere;
    }

    const hasCue = ({ start }: Span): boolean => {
      language.definitionCue.lastIndex = start;
      return language.definitionCue.test(text);
    };
    return places.some(hasCue) ? places : nowhere;
  }

  private placesOf(name: string): readonly Span[] {
    const places = this.places.get(name) ?? placesOf(this.text, name);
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
