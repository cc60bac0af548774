import { clip, excerpt } from '../../platform/text.ts';
import { withoutVariation } from './signature.ts';

/** Found quickly, so that most lines meet no other pattern. */
const mayBeError =
  /rror|RROR|ERR\b|atal|ATAL|ail|AIL|anic|ANIC|xception|ssert|ault|AULT|bort|denied|not found|annot|ould not|nable to|o such|imed out|CRITICAL|Killed/;
const surelyError =
  /\b(?:ERROR|ERR|FATAL|FAIL(?:ED|URE)?|PANIC|CRITICAL|Killed|Aborted)\b(?![-_./=]\w)|(?:[Ee]rror|[Ff]atal|[Pp]anic|Exception)(?: ?[[(]?\w*\d[\])]?)?[:!\]](?!:)|Segmentation fault|[Hh]ard ?[Ff]ault|[Aa]ssert(?:ion)?\b.{0,200}fail|: (?:command )?not found|No such file|Permission denied/;
const perhapsError =
  /(?<![-/\w]|\b(?:0|no) )(?:errors?|fatal|fail(?:s|ed|ures?)?|exception|denied|not found|cannot|could not|unable to|timed out|abort(?:ed|ing)?)\b(?![-_./]\w|[:=] ?0\b)/i;

const linesAround = 2;
const lineLength = 200;
const mostKinds = 100;
const shownFromEachEnd = 2;

export interface Excerpt {
  /** The likely error, and the lines around it with it. */
  line: string;
  lines: string[];
  /** Lines like it came again. */
  isRepeated?: true;
}

export function isSurelyError(line: string): boolean {
  return surelyError.test(line);
}

/** The lines that no rule took: the last few, and those that look like errors. */
export class OtherLines {
  /** How many lines there have been. */
  count = 0;

  private readonly ring: string[] = ['', '', '', ''];
  /** By the error's text without what varies. */
  private readonly sure = new Map<string, Excerpt>();
  private readonly unsure = new Map<string, Excerpt>();
  private newestKind = '';
  private open?: { lines: string[]; wanted: number };

  add(line: string): void {
    if (line === '') return;

    if (this.open) {
      this.open.lines.push(detached(line));
      if (--this.open.wanted === 0) this.open = undefined;
    }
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

  /** The first and last few. An error that a job prints again and again is seldom what stopped it. */
  get likelyErrors(): Excerpt[] {
    const all = [...(this.sure.size > 0 ? this.sure : this.unsure).values()];
    const single = all.filter(({ isRepeated }) => !isRepeated);
    const chosen = (single.length > 0 ? single : all).filter(
      ({ line }, index, list) => !list[index - 1]?.lines.includes(line),
    );
    return chosen.filter((_, index) => index < shownFromEachEnd || index >= chosen.length - shownFromEachEnd);
  }

  private consider(line: string): void {
    const sureAt = line.search(surelyError);
    const column = sureAt >= 0 || this.sure.size > 0 ? sureAt : line.search(perhapsError);
    if (column < 0) return;

    const kept = sureAt >= 0 ? this.sure : this.unsure;
    const shown = excerpt(line, column, lineLength);
    const kind = withoutVariation(shown);
    const earlier = kept.get(kind);
    if (earlier) {
      earlier.isRepeated = true;
      return;
    }

    if (kept.size >= mostKinds) kept.delete(this.newestKind);
    this.newestKind = kind;
    const lines = [...this.last(linesAround), shown].map(detached);
    kept.set(detached(kind), { line: lines.at(-1) ?? '', lines });
    this.open = { lines, wanted: linesAround };
  }
}

/** A short copy: a slice of a string keeps the whole chunk of output that it came from in memory. */
function detached(line: string): string {
  return Buffer.from(clip(line, lineLength)).toString();
}
