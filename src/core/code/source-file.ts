import { basename } from 'node:path';
import { addTo } from '../../platform/collections.ts';
import { clip, escapeRegExp, excerpt } from '../../platform/text.ts';
import { type Definition, namePath } from './scanner/definitions.ts';
import type { Language } from './scanner/language.ts';
import { LazyScan } from './scanner/lazy-scan.ts';
import { wordsIn } from './scanner/lexer.ts';
import type { Use } from './scanner/scanned.ts';
import { countBelow, placesOf, type Span } from './scanner/spans.ts';

/** It looks behind, so that it is tried in one place only. */
const access = /(?<=(\.?)([\w$]*)(?:(?:::)?<[^<>]*>|(?<=super)\([^()]*\))?\s*[?!]?(\.|->|::)\s*#?)/y;

const sourceInDirective = /#[^\n"]{0,200}"([^\n"]{1,300}\.c(?:c|pp|xx)?)"/gi;

const nowhere: readonly Span[] = [];

/** One version of one file. Each part of it is scanned when first asked about. */
export class SourceFile {
  private readonly scan: LazyScan;
  private readonly places = new Map<string, readonly Span[]>();
  private readonly uses = new Map<string, Use[]>();
  private lineStarts?: number[];
  private imports?: Map<string, string[]>;
  private included?: Set<string>;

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

  /** The names of the `.c` files that it includes, as a test may do to reach static functions. */
  get includedSources(): Set<string> {
    this.included ??= new Set(
      [...this.text.matchAll(sourceInDirective)].map(([, path = '']) => basename(path)),
    );
    return this.included;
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

  signature({ kind, name, start, nameStart, signatureEnd }: Definition): string {
    const head = this.text.slice(start, Math.min(signatureEnd, start + 2_000));
    const written = kind === 'type' && signatureEnd <= nameStart ? `${head} {…} ${name}` : head;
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

  named(name: string): Definition[] {
    if (this.scan.isWhole) return this.scan.whole().named(name);

    const places = this.placesThatMayDefine(name);
    return places.length > 0 ? this.scan.covering(places).named(name) : [];
  }

  /** The innermost definition that holds `offset`. */
  definitionAt(offset: number): Definition | undefined {
    return this.scan.covering([{ start: offset, end: offset + 1 }]).definitionAt(offset);
  }

  usesOf(name: string): readonly Use[] {
    const places = this.placesOf(name);
    const known = places.length === 0 ? [] : this.uses.get(name);
    if (known) return known;

    const scanned = this.scan.covering(places);
    const uses = places.flatMap((place) => scanned.usesIn(place)).filter((use) => use.name === name);
    this.uses.set(name, uses);
    return uses;
  }

  usesBetween(start: number, end: number): Use[] {
    return this.scan.covering([{ start, end }]).usesIn({ start, end });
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

    // Any scan has every import, so it may as well be the one that the name's uses will need.
    this.imports ??= this.importsByWord(this.scan.covering(this.placesOf(name)).imports);
    return this.imports.get(name) ?? [];
  }

  private importsByWord(spans: Span[]): Map<string, string[]> {
    const texts = spans.map(({ start, end }) => this.text.slice(start, end));
    const statements = this.language.folderScope ? texts.flatMap((text) => text.split('\n')) : texts;
    const byWord = new Map<string, string[]>();

    for (const statement of statements) {
      for (const word of new Set(wordsIn(statement))) addTo(byWord, word, statement);
      if (statement.includes('*')) addTo(byWord, '*', statement);
    }
    return byWord;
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
    const known = this.places.get(name);
    if (known) return known;

    const places = placesOf(this.text, name);
    this.places.set(name, places.length > 0 ? places : nowhere);
    return places;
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
