import { FoundryError } from '../../platform/errors.ts';
import { nearest } from '../../platform/nearest.ts';
import { quoted } from '../../platform/text.ts';
import { type Change, type Edit, isAboutEntity, type RelationKey } from './change.ts';
import { type Entity, EntityTimeline } from './entity.ts';
import type { Relation, RelationTimeline } from './relation.ts';
import { Relations } from './relations.ts';
import { oldestFirst } from './timeline.ts';

/** What a set of changes amounts to, in whatever order and however often each is applied. */
export class Graph {
  private readonly stored = { entities: new Map<string, EntityTimeline>(), relations: new Relations() };
  private readonly voided = new Set<string>();
  private droppedCalls = 0;
  private changedNames?: Set<string>;
  private ordered?: EntityTimeline[];

  apply(change: Change): void {
    if (this.voided.size > 0 && this.voided.has(change.id)) return;

    if (change.op === 'void') {
      this.voided.add(change.id);
    } else if (isAboutEntity(change)) {
      this.timelineFor(change.name).add(change);
      this.changedNames?.add(change.name);
    } else {
      this.stored.relations.add(change);
    }
    this.ordered = undefined;
  }

  get entityTimelines(): ReadonlyMap<string, EntityTimeline> {
    return this.withoutVoided().entities;
  }

  /** The names whose entity may have changed since the last call. The first call starts the watch. */
  takeChangedNames(): Set<string> {
    this.withoutVoided();

    const names = this.changedNames ?? new Set();
    this.changedNames = new Set();
    return names;
  }

  relationTimeline(key: RelationKey): RelationTimeline | undefined {
    return this.withoutVoided().relations.timeline(key);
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
      { name },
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
    return this.withoutVoided().relations.touching(names);
  }

  relationsTouching(names: readonly string[], time?: number): Relation[] {
    return this.timelinesTouching(names).flatMap((timeline) => this.visible(timeline, time) ?? []);
  }

  /** Hidden ones too, oldest first. */
  storedRelations(): Relation[] {
    return this.withoutVoided()
      .relations.all()
      .flatMap(({ current }) => current ?? []);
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
    let timeline = this.stored.entities.get(name);
    if (!timeline) {
      timeline = new EntityTimeline(name);
      this.stored.entities.set(name, timeline);
    }
    return timeline;
  }

  /** Dropping calls takes a pass over the whole graph, so it waits for a reader and drops them all at once. */
  private withoutVoided(): Graph['stored'] {
    const { stored, voided } = this;
    if (this.droppedCalls === voided.size) return stored;

    stored.relations.dropCalls(voided);
    for (const timeline of stored.entities.values()) {
      if (timeline.dropCalls(voided)) this.changedNames?.add(timeline.name);
    }
    this.droppedCalls = voided.size;
    return stored;
  }
}
