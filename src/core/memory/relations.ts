import type { RelationChange, RelationKey } from './change.ts';
import { Links } from './links.ts';
import { keyText, type RelationTimeline } from './relation.ts';
import { oldestFirst } from './timeline.ts';

/** Filing every change under its ends costs about as much as this many scans for a few names. */
const scansPerFiling = 5;

/** The timelines of a graph's relations. The first questions scan for their names, which is all that a command needs. */
export class Relations {
  private unfiled: RelationChange[] = [];
  private readonly links = new Map<string, Links>();
  private scans = 0;

  add(change: RelationChange): void {
    this.unfiled.push(change);
  }

  timeline(key: RelationKey): RelationTimeline | undefined {
    this.file([key.from]);
    return this.filed(key);
  }

  /** Those with one of `names` at either end, each once. */
  touching(names: readonly string[]): RelationTimeline[] {
    this.file(names);

    const timelines = names.flatMap((name) => {
      const { outgoing, incoming = [] } = this.links.get(name) ?? {};
      const arriving = [...incoming].flatMap((key) => this.filed(key) ?? []);
      return oldestFirst([...(outgoing?.values() ?? []), ...arriving]);
    });
    return [...new Set(timelines)];
  }

  all(): RelationTimeline[] {
    this.file();
    return oldestFirst(this.everyFiled());
  }

  dropCalls(ids: ReadonlySet<string>): void {
    this.unfiled = this.unfiled.filter(({ id }) => !ids.has(id));
    for (const timeline of this.everyFiled()) timeline.dropCalls(ids);
  }

  private filed(key: RelationKey): RelationTimeline | undefined {
    return this.links.get(key.from)?.outgoing.get(keyText(key));
  }

  private *everyFiled(): Generator<RelationTimeline> {
    for (const links of this.links.values()) yield* links.outgoing.values();
  }

  /** Files at least the changes that touch `names`; without them, all. */
  private file(names?: readonly string[]): void {
    const wanted = names && this.scans++ < scansPerFiling ? new Set(names) : undefined;
    const changes = this.unfiled;
    this.unfiled = [];

    for (const change of changes) {
      const { from, to } = change;
      if (wanted && !wanted.has(from) && !wanted.has(to)) {
        this.unfiled.push(change);
        continue;
      }

      this.linksOf(from).add(change);
      if (to !== from) this.linksOf(to).add(change);
    }
  }

  private linksOf(name: string): Links {
    let links = this.links.get(name);
    if (!links) {
      links = new Links(name);
      this.links.set(name, links);
    }
    return links;
  }
}
