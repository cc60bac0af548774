import type { Span } from './spans.ts';

/** No real signature has this many tokens outside its brackets. It keeps every look-ahead short. */
export const longestHead = 400;

export function isWordStart(code: number): boolean {
  return (
    (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || code === 36 || code > 160
  );
}

/** The code of a file without its comments, as parallel arrays. */
export class Tokens {
  readonly texts: string[] = [];
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** The column of a token that is first on its line, else -1. */
  readonly indents: Int32Array;
  /** For a bracket the distance to its other half, else 0. */
  partners = new Int32Array();
  /** The index of the bracket that each token is inside, else -1. */
  parents = new Int32Array();
  /** Code that takes no part in the structure, such as the body of a macro. */
  readonly asides: Span[] = [];
  /** Preprocessor lines, each with the index of the token that follows it. */
  readonly directives: (Span & { before: number })[] = [];

  constructor(
    readonly source: string,
    room: number,
  ) {
    // Room for a token at each character costs little: pages that are never written take no memory.
    this.starts = new Int32Array(room);
    this.ends = new Int32Array(room);
    this.indents = new Int32Array(room);
  }

  get length(): number {
    return this.texts.length;
  }

  text(index: number): string {
    return index >= 0 && index < this.texts.length ? (this.texts[index] as string) : '';
  }

  /** The token as it is written, which for a string is more than its stand-in. */
  written(index: number): string {
    return this.source.slice(this.starts[index], this.ends[index]);
  }

  isWord(index: number): boolean {
    return isWordStart(this.text(index).charCodeAt(0));
  }

  startsLine(index: number): boolean {
    return (this.indents[index] ?? 0) >= 0;
  }

  lineStart(index: number): number {
    let first = index;
    while (!this.startsLine(first) && first > index - longestHead) first--;
    return Math.max(first, 0);
  }

  /** The other half of a bracket; any other token is its own. */
  partner(index: number): number {
    return index + (this.partners[index] ?? 0);
  }

  parent(index: number): number {
    return this.parents[index] ?? -1;
  }

  isCloser(index: number): boolean {
    return index >= this.length || (this.partners[index] ?? 0) < 0;
  }

  /** The index after this token, or after the whole bracket that it opens. */
  next(index: number): number {
    return Math.max(index, this.partner(index)) + 1;
  }

  /** The index before this token, or before the whole bracket that it closes. */
  previous(index: number): number {
    return Math.min(index, this.partner(index)) - 1;
  }

  /** The first token from `index` on, at the same depth, that fits or else closes the enclosing bracket. */
  seek(index: number, fits: (index: number) => boolean, most = longestHead): number {
    let at = index;
    for (let steps = 0; steps < most && !this.isCloser(at) && !fits(at); steps++) at = this.next(at);
    return at;
  }

  /** The index after `<…>` when that begins at `index`, else `index`. */
  afterAngles(index: number): number {
    if (this.text(index) !== '<') return index;
    let depth = 0;

    const end = this.seek(index, (at) => {
      const text = this.text(at);
      depth += text === '<' ? 1 : text === '>' ? -1 : 0;
      return depth === 0 || text === ';';
    });
    return depth === 0 ? end + 1 : index;
  }

  /** The index before `<…>` when that ends at `index`, else `index`. */
  beforeAngles(index: number): number {
    if (this.text(index) !== '>') return index;
    const floor = this.parent(index);

    for (let at = index, depth = 0; at > floor && at > index - longestHead; at = this.previous(at)) {
      const text = this.text(at);
      depth += text === '>' ? 1 : text === '<' ? -1 : 0;
      if (depth === 0) return at - 1;
      if (text === ';') break;
    }
    return index;
  }
}
