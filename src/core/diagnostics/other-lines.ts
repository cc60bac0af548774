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
const keptFromEachEnd = 2;

export interface Excerpt {
  /** The likely error, and the lines around it with it. */
  line: string;
  lines: string[];
  /** The error without what varies, to tell a repeat. */
  shape: string;
  wanted: number;
}

/** The lines that no rule took: the last few, and the first and last few that look like errors. */
export class OtherLines {
  /** How many lines there have been. */
  count = 0;

  private readonly ring: string[] = ['', '', '', ''];
  private readonly sure: Excerpt[] = [];
  private readonly unsure: Excerpt[] = [];
  private open?: Excerpt;

  add(line: string): void {
    if (line === '') return;

    if (this.open) this.extend(this.open, line);
    else if (mayBeError.test(line)) this.consider(line);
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

  get likelyErrors(): Excerpt[] {
    return this.sure.length > 0 ? this.sure : this.unsure;
  }

  private extend(open: Excerpt, line: string): void {
    // A sure error must not be lost among the lines that follow a doubtful one.
    const isDoubtful = open === this.unsure.at(-1);
    open.lines.push(clip(line, lineLength));
    if (--open.wanted === 0) this.open = undefined;
    if (isDoubtful && surelyError.test(line)) this.consider(line);
  }

  private consider(line: string): void {
    const sureAt = line.search(surelyError);
    const column = sureAt >= 0 || this.sure.length > 0 ? sureAt : line.search(perhapsError);
    if (column < 0) return;

    const kept = sureAt >= 0 ? this.sure : this.unsure;
    const shown = excerpt(line, column, lineLength);
    const shape = withoutVariation(shown);
    if (kept.some((earlier) => earlier.shape === shape)) return;

    const before = this.last(linesAround).map((each) => clip(each, lineLength));
    this.open = { line: shown, lines: [...before, shown], shape, wanted: linesAround };
    if (kept.push(this.open) > keptFromEachEnd * 2) kept.splice(keptFromEachEnd, 1);
  }
}
