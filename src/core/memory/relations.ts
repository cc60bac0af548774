import { addTo } from '../../platform/collections.ts';
import type { RelationChange, RelationKey } from './change.ts';
import { keyText, RelationTimeline } from './relation.ts';
import { oldestFirst } from './timeline.ts';

/** Listing every change under its ends costs about as much as this many scans for a few names. */
const scansPerListing = 5;

/** A graph's relations. A change goes to its timeline only when asked for, since a session looks at few. */
export class Relations {
  private readonly byKey = new Map<string, RelationTimeline>();
  private readonly byEnd = new Map<string, RelationTimeline[]>();

  /** A change leaves an empty place when it goes to its timeline. */
  private readonly waiting: (RelationChange | undefined)[] = [];
  /** The first `listed` places, under the names at their ends. */
  private readonly places = new Map<string, number[]>();
  private listed = 0;
  private scans = 0;

  add(change: RelationChange): void {
    this.waiting.push(change);
  }

  timeline(key: RelationKey): RelationTimeline | undefined {
    this.fileTouching([key.from]);
    return this.byKey.get(keyText(key));
  }

  /** Those with one of `names` at either end, each once. */
  touching(names: readonly string[]): RelationTimeline[] {
    this.fileTouching(names);
    return [...new Set(names.flatMap((name) => oldestFirst(this.byEnd.get(name) ?? [])))];
  }

  all(): RelationTimeline[] {
    for (const place of this.waiting.keys()) this.file(place);
    return oldestFirst(this.byKey.values());
  }

  dropCalls(ids: ReadonlySet<string>): void {
    for (const [place, change] of this.waiting.entries()) {
      if (change && ids.has(change.id)) this.waiting[place] = undefined;
    }
    for (const timeline of this.byKey.values()) timeline.dropCalls(ids);
  }

  /** The first questions are answered by a scan, and a command asks no more. */
  private fileTouching(names: readonly string[]): void {
    const wanted = new Set(names);
    const isScan = this.scans++ < scansPerListing;

    for (let place = this.listed; place < this.waiting.length; place++) {
      const change = this.waiting[place];
      if (!change) continue;

      if (!isScan) for (const end of [change.from, change.to]) addTo(this.places, end, place);
      else if (wanted.has(change.from) || wanted.has(change.to)) this.file(place);
    }
    if (!isScan) this.listed = this.waiting.length;

    for (const name of wanted) {
      for (const place of this.places.get(name) ?? []) this.file(place);
      this.places.delete(name);
    }
  }

  private file(place: number): void {
    const change = this.waiting[place];
    if (!change) return;

    const key = keyText(change);
    let timeline = this.byKey.get(key);
    if (!timeline) {
      timeline = new RelationTimeline(change);
      this.byKey.set(key, timeline);
      for (const end of [change.from, change.to]) addTo(this.byEnd, end, timeline);
    }

    timeline.add(change);
    this.waiting[place] = undefined;
  }
}
