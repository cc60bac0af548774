import type { RelationChange, RelationKey } from './change.ts';
import { keyText, RelationTimeline } from './relation.ts';

/**
 * Every relation that ever had one name at either end. A timeline belongs to the end that it starts from.
 * Changes are sorted into timelines when first needed, because a session looks at few of a large graph's.
 */
export class Links {
  private unsorted?: RelationChange[];
  private sorted?: { outgoing: Map<string, RelationTimeline>; incoming: Map<string, RelationKey> };

  constructor(private readonly name: string) {}

  get outgoing(): ReadonlyMap<string, RelationTimeline> {
    return this.sort().outgoing;
  }

  get incoming(): Iterable<RelationKey> {
    return this.sort().incoming.values();
  }

  add(change: RelationChange): void {
    if (this.unsorted) this.unsorted.push(change);
    else this.unsorted = [change];
  }

  private sort(): NonNullable<Links['sorted']> {
    this.sorted ??= { outgoing: new Map(), incoming: new Map() };
    const { outgoing, incoming } = this.sorted;

    for (const change of this.unsorted ?? []) {
      const key = keyText(change);
      if (change.from === this.name) {
        if (!outgoing.has(key)) outgoing.set(key, new RelationTimeline(change));
        outgoing.get(key)?.add(change);
      } else {
        incoming.set(key, change);
      }
    }
    this.unsorted = undefined;
    return this.sorted;
  }
}
