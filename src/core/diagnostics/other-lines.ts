import { clip, excerpt } from '../../platform/text.ts';
import { anyOf } from './rule.ts';

/** Found quickly, so that most lines meet no other pattern. */
const mayBeError =
  /rror|RROR|ERR\b|atal|ATAL|ail|AIL|anic|ANIC|xception|ssert|ault|AULT|bort|denied|not found|annot|ould not|nable to|o such|imed out|xceed|CRITICAL|Killed/;
const surelyError = anyOf(
  /\b(?:ERROR|ERR|FATAL|FAIL(?:ED|URE)?|PANIC|CRITICAL|Killed|Aborted)\b(?![-_./=]\w)/,
  /(?:[Ee]rror|[Ff]atal|[Pp]anic|Exception)(?: ?[[(]?[A-Z]*\d+[\])]?| ?\[[\w-]+\])?[:!\]](?!:)/,
  /Segmentation fault|[Hh]ard ?[Ff]ault|panicked at|:\d+: Failure|[Aa]ssert(?:ion)?\b.{0,200}fail/,
  /: (?:command )?not found|No such file|Permission denied/,
);
const perhapsError =
  /(?<![-/\w]|\b(?:0|no) )(?:errors?|fatal|fail(?:s|ed|ures?)?|exception|denied|not found|cannot|could not|unable to|timed out|exceed(?:s|ed)|abort(?:ed|ing)?)\b(?![-_./]\w|[:=] ?0\b)/i;

const linesAround = 2;
const lineLength = 200;
const mostKinds = 40;
const shownFromEachEnd = 2;

export interface Excerpt {
  /** The likely error, and its place among the other lines. */
  line: string;
  index: number;
  /** With the lines around it. */
  lines: string[];
  /** Lines like it came again. */
  isRepeated?: true;
}

export function isSurelyError(line: string): boolean {
  return surelyError.test(line);
}

/** A hash that passes over decimal and hexadecimal digits, and so over times, counts and ids. */
function kindOf(line: string): number {
  let hash = 0;

  for (let index = 0; index < line.length; index++) {
    const code = line.charCodeAt(index);
    const isDigit = (code >= 48 && code <= 57) || (code >= 97 && code <= 102);
    if (!isDigit) hash = (hash * 31 + code) & 0x3fffffff;
  }
  return hash;
}

/** The lines that no rule took: the last few, and those that look like errors. */
export class OtherLines {
  /** How many lines there have been. */
  count = 0;

  private readonly ring: string[] = ['', '', '', ''];
  private readonly sure = new Map<number, Excerpt>();
  private readonly unsure = new Map<number, Excerpt>();
  private newestKind = 0;
  /** The excerpts that still lack the lines after their error. */
  private readonly open: Excerpt[] = [];

  add(line: string): void {
    if (line === '') return;

    for (const { lines } of this.open) lines.push(clip(line, lineLength));
    if (this.open[0]?.index === this.count - linesAround) this.open.shift();

    if (mayBeError.test(line)) this.consider(line);
    this.ring[this.count++ % this.ring.length] = line;
  }

  /** Oldest first. */
  last(most = this.ring.length): string[] {
    const lines: string[] = [];
    for (let index = Math.max(0, this.count - most); index < this.count; index++) {
      lines.push(this.ring[index % this.ring.length] ?? '');
    }
    return lines;
  }

  /**
   * The first and last few, with no unsure one from before line `unsureFrom`. An error that a job prints again
   * and again is seldom what stopped it.
   */
  likelyErrors(unsureFrom: number): Excerpt[] {
    const unsure = [...this.unsure.values()].filter(({ index }) => index >= unsureFrom);
    const all = this.sure.size > 0 ? [...this.sure.values()] : unsure;
    const single = all.filter(({ isRepeated }) => !isRepeated);
    const apart: Excerpt[] = [];

    for (const each of single.length > 0 ? single : all) {
      if (each.index > (apart.at(-1)?.index ?? -Infinity) + linesAround) apart.push(each);
    }
    return apart.filter((_, index) => index < shownFromEachEnd || index >= apart.length - shownFromEachEnd);
  }

  private consider(line: string): void {
    const sureAt = line.search(surelyError);
    const column = sureAt >= 0 || this.sure.size > 0 ? sureAt : line.search(perhapsError);
    if (column < 0) return;

    const kept = sureAt >= 0 ? this.sure : this.unsure;
    const shown = excerpt(line, column, lineLength);
    const kind = kindOf(shown);
    const earlier = kept.get(kind);
    if (earlier) {
      earlier.isRepeated = true;
      return;
    }

    if (kept.size >= mostKinds) kept.delete(this.newestKind);
    this.newestKind = kind;

    const before = this.last(linesAround).map((each) => clip(each, lineLength));
    const found = { line: shown, index: this.count, lines: [...before, shown] };
    kept.set(kind, found);
    this.open.push(found);
  }
}
