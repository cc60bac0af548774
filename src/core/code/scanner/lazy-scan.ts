import type { Language } from './language.ts';
import { scan } from './scan.ts';
import type { Scanned } from './scanned.ts';
import { skim } from './skim.ts';
import { overlaps, placesOf, type Span } from './spans.ts';

/** A file that keeps being asked about is scanned whole, once. */
const mostPartialScans = 3;

/** A file's scan, which takes in only as much of the file as has been asked about. */
export class LazyScan {
  private latest?: Scanned;
  private gaps: Span[];
  private wanted?: Span[];
  private count = 0;
  /** A place in a comment stays in a gap, however often it is asked for. */
  private readonly asked = new WeakSet<readonly Span[]>();

  constructor(
    private readonly source: string,
    private readonly language: Language,
  ) {
    this.gaps = [{ start: 0, end: source.length }];
  }

  get isWhole(): boolean {
    return this.gaps.length === 0;
  }

  whole(): Scanned {
    return this.latest && this.isWhole ? this.latest : this.rescan([]);
  }

  /** It has every import, the words in `spans`, and the definitions that begin in them or hold them. */
  covering(spans: readonly Span[]): Scanned {
    const isCovered = this.asked.has(spans) || !spans.some((span) => overlaps(this.gaps, span));
    if (this.latest && isCovered) return this.latest;
    if (++this.count > mostPartialScans) return this.whole();

    this.asked.add(spans);
    this.wanted ??= placesOf(this.source, this.language.importWord ?? '');
    this.wanted = [...this.wanted, ...spans].sort((a, b) => a.start - b.start);
    return this.rescan(skim(this.source, this.language, this.wanted));
  }

  private rescan(gaps: Span[]): Scanned {
    const known = new Map(this.latest?.definitions.map((each) => [each.nameStart, each]));
    this.latest = scan(this.source, this.language, gaps, known);
    this.gaps = gaps;
    return this.latest;
  }
}
