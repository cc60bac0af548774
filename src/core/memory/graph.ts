import { FoundryError } from '../../platform/errors.ts';
import { nearest } from '../../platform/nearest.ts';
import { quoted } from '../../platform/text.ts';
import {
  type Change,
  compareStamps,
  type Edit,
  isAboutEntity,
  type RelationKey,
  type Stamp,
} from './change.ts';
import { type Entity, EntityTimeline } from './entity.ts';
import { Links } from './links.ts';
import { keyText, type Relation, type RelationTimeline } from './relation.ts';

function oldestFirst<Kind extends { changes: readonly Stamp[] }>(timelines: Iterable<Kind>): Kind[] {
  return [...timelines]
    .filter(({ changes }) => changes.length > 0)
    .sort((a, b) => compareStamps(a.changes[0] as Stamp, b.changes[0] as Stamp));
}

/** What a set of changes amounts to, in whatever order and however often each is applied. */
export class Graph {
  readonly entityTimelines = new Map<string, EntityTimeline>();
  /** The names whose entity may have changed. Whoever wants to know starts the set, and empties it. */
  changedNames?: Set<string>;

  private readonly voided = new Set<string>();
  private ordered?: EntityTimeline[];

  apply(change: Change): void {
    if (change.op === 'void') {
      this.dropCall(change.id);
    } else if (this.voided.size > 0 && this.voided.has(change.id)) {
      return;
    } else if (isAboutEntity(change)) {
      this.timelineFor(change.name).add(change);
      this.changedNames?.add(change.name);
    } else {
      this.linksFor(change.from).add(change);
      if (change.to !== change.from) this.linksFor(change.to).add(change);
    }
    this.ordered = undefined;
  }

  relationTimeline(key: RelationKey): RelationTimeline | undefined {
    return this.entityTimelines.get(key.from)?.links?.outgoing.get(keyText(key));
  }

  timelineOf(edit: Edit): EntityTimeline | RelationTimeline | undefined {
    return isAboutEntity(edit) ? this.entityTimelines.get(edit.name) : this.relationTimeline(edit);
  }

  entity(name: string, time?: number): Entity | undefined {
    return this.entityTimelines.get(name)?.at(time);
  }

  /** Throws NOT_FOUND, with the nearest names. */
  require(name: string): Entity {
    const entity = this.entity(name);
    if (entity) return entity;

    const names = this.entities().map((each) => each.name);
    const close = nearest(name, names).map(quoted);
    const hint = close.length > 0 ? `Did you mean ${close.join(' or ')}?` : 'Find it with search_nodes.';
    throw new FoundryError(
      'NOT_FOUND',
      `There is no entity ${quoted(name)}.`,
      `${hint} create_entities adds a new one.`,
    );
  }

  /** When the first entity was stored. */
  get beginning(): string | undefined {
    return this.inOrder()[0]?.changes[0]?.at;
  }

  /** Oldest first. */
  entities(time?: number): Entity[] {
    return this.inOrder()
      .map((timeline) => timeline.at(time))
      .filter((entity) => entity !== undefined);
  }

  relation(key: RelationKey): Relation | undefined {
    const timeline = this.relationTimeline(key);
    return timeline && this.visible(timeline);
  }

  /** The relations, hidden or not, with one of `names` at either end, each once. */
  timelinesTouching(names: readonly string[]): RelationTimeline[] {
    const timelines = names.flatMap((name) => {
      const { outgoing, incoming = [] } = this.entityTimelines.get(name)?.links ?? {};
      const arriving = [...incoming].flatMap((key) => this.relationTimeline(key) ?? []);
      return oldestFirst([...(outgoing?.values() ?? []), ...arriving]);
    });
    return [...new Set(timelines)];
  }

  relationsTouching(names: readonly string[], time?: number): Relation[] {
    return this.timelinesTouching(names).flatMap((timeline) => this.visible(timeline, time) ?? []);
  }

  /** Hidden ones too, oldest first. */
  storedRelations(): Relation[] {
    return oldestFirst(this.everyRelationTimeline()).flatMap(({ current }) => current ?? []);
  }

  /** A merge or an import can leave a relation without one of its ends. It is hidden until both exist. */
  private visible(timeline: RelationTimeline, time?: number): Relation | undefined {
    const { from, to } = timeline.key;
    return this.entity(from, time) && this.entity(to, time) && timeline.at(time);
  }

  private inOrder(): EntityTimeline[] {
    this.ordered ??= oldestFirst(this.entityTimelines.values());
    return this.ordered;
  }

  private timelineFor(name: string): EntityTimeline {
    let timeline = this.entityTimelines.get(name);
    if (!timeline) {
      timeline = new EntityTimeline(name);
      this.entityTimelines.set(name, timeline);
    }
    return timeline;
  }

  private linksFor(name: string): Links {
    const timeline = this.timelineFor(name);
    timeline.links ??= new Links(name);
    return timeline.links;
  }

  private *everyRelationTimeline(): Generator<RelationTimeline> {
    for (const { links } of this.entityTimelines.values()) yield* links?.outgoing.values() ?? [];
  }

  private dropCall(id: string): void {
    this.voided.add(id);
    for (const timeline of this.everyRelationTimeline()) timeline.dropCall(id);
    for (const timeline of this.entityTimelines.values()) {
      if (timeline.dropCall(id)) this.changedNames?.add(timeline.name);
    }
  }
}
