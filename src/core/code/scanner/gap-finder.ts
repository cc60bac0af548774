import type { Span } from './spans.ts';

/** The inside of a bracket, of one branch of an `#if`, or of the file. */
interface Level {
  closer: string;
  /** Where a gap would begin. */
  from?: number;
}

/** Is told of a file's code in order, and notes what lies unwanted between two boundaries of one level. */
export class GapFinder {
  private readonly gaps: Span[] = [];
  private readonly file: Level = { closer: '', from: 0 };
  private level = this.file;
  private outer: Level[] = [];
  /** How many of the wanted spans lie behind. */
  private passed = 0;
  /** The end of the last code that was wanted. */
  private wantedUntil = 0;

  constructor(private readonly wanted: readonly Span[]) {}

  /** Whether all the rest of the file is a gap. */
  get isDone(): boolean {
    if (this.passed < this.wanted.length) return false;
    return this.wantedUntil === 0 || (this.level === this.file && (this.file.from ?? 0) >= this.wantedUntil);
  }

  code(start: number, end: number): void {
    const { wanted } = this;
    while (this.passed < wanted.length && (wanted[this.passed] as Span).end <= start) this.passed++;
    if (this.passed < wanted.length && (wanted[this.passed] as Span).start < end) this.wantedUntil = end;
  }

  open(closer: string): void {
    this.outer.push(this.level);
    this.level = { closer };
  }

  /** Where brackets and conditionals cross, no gap may span the place. */
  close(closer: string): void {
    if (this.level.closer !== closer) this.outer = [];
    this.level = this.outer.pop() ?? { closer: '' };
  }

  boundary(end: number): void {
    const start = this.level.from;
    if (start === undefined || start < this.wantedUntil) {
      this.level.from = end;
      return;
    }

    while ((this.gaps.at(-1)?.start ?? -1) >= start) this.gaps.pop();
    this.gaps.push({ start, end });
  }

  finish(end: number): Span[] {
    if (this.wantedUntil === 0) return [{ start: 0, end }];
    // Where a brace is left open, the scan goes by the margins of the whole file.
    if (this.outer.length > 0) return [];

    this.boundary(end);
    return this.gaps;
  }
}
