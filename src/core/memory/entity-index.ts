import { type Hit, SearchIndex } from '../search/search-index.ts';
import { type Entity, EntityTimeline } from './entity.ts';
import type { Graph } from './graph.ts';

export interface Match extends Omit<Hit<unknown>, 'key'> {
  entity: Entity;
}

/** What the index knows an entity by. It leads there without a look-up by name, which is slow in a large graph. */
type Source = EntityTimeline | Entity;

function entityOf(source: Source): Entity {
  return source instanceof EntityTimeline ? (source.current as Entity) : source;
}

/** How many of the best matches may go ahead of the entities that hold the query as it was typed. */
const leaders = 50;

function holds({ name, entityType, observations }: Entity, lowerCase: string): boolean {
  const has = (text: string): boolean => text.toLowerCase().includes(lowerCase);
  return has(name) || has(entityType) || observations.some(has);
}

/** Search over a graph's entities, and over guests: entities that are kept elsewhere. */
export class EntityIndex {
  private readonly index = new SearchIndex<Source>();
  private guests: ReadonlyMap<string, Entity> = new Map();

  constructor(readonly graph: Graph) {
    for (const timeline of graph.entityTimelines.values()) if (timeline.current) this.add(timeline);
    graph.takeChangedNames();
  }

  /** Catches up with the graph. A guest counts as unchanged while it is the same object. */
  refresh(guests = this.guests): void {
    const changed = this.graph.takeChangedNames();

    for (const name of guests === this.guests ? [] : [...this.guests.keys(), ...guests.keys()]) {
      if (this.guests.get(name) !== guests.get(name)) changed.add(name);
    }

    for (const name of changed) {
      for (const source of [this.graph.entityTimelines.get(name), this.guests.get(name)]) {
        if (source) this.index.delete(source);
      }
    }
    this.guests = guests;

    for (const name of changed) {
      const source = this.sourceOf(name);
      if (source) this.add(source);
    }
  }

  entity(name: string): Entity | undefined {
    return this.graph.entity(name) ?? this.guests.get(name);
  }

  /** Throws NOT_FOUND, with the nearest names. */
  require(name: string): Entity {
    return this.entity(name) ?? this.graph.require(name);
  }

  entities(): Entity[] {
    const guests = [...this.guests.values()].filter(({ name }) => !this.graph.entity(name));
    return [...this.graph.entities(), ...guests];
  }

  /** The best matches by words, of any of `types` if there are some, and how many match. */
  rank(query: string, limit: number, types: readonly string[] = []): { matches: Match[]; total: number } {
    // Another call may have written while the caller was waiting.
    this.refresh();

    const wanted = new Set(types.map((type) => type.toLowerCase()));
    const isWanted = (source: Source): boolean => wanted.has(entityOf(source).entityType.toLowerCase());

    const { hits, total } = this.index.search(query, {
      limit,
      accept: wanted.size > 0 ? isWanted : undefined,
    });
    return {
      matches: hits.map(({ key, score, coverage }) => ({ entity: entityOf(key), score, coverage })),
      total,
    };
  }

  /** Every entity that has a word of the query, or the whole query inside a word or across words. Best first. */
  *find(query: string): Generator<Entity> {
    const given = new Set<Entity>();

    for (const entity of this.candidates(query)) {
      if (!entity || given.has(entity)) continue;

      given.add(entity);
      yield entity;
    }
  }

  vector(name: string): { term: string; weight: number }[] {
    this.refresh();

    const source = this.sourceOf(name);
    return source ? this.index.vector(source) : [];
  }

  /** Each stage is worked out only if the page is not yet full. */
  private *candidates(query: string): Generator<Entity | undefined> {
    const lowerCase = query.toLowerCase();
    const { matches, total } = this.rank(query, leaders);

    yield this.entity(query);
    for (const { entity, coverage } of matches) if (coverage > 0.999) yield entity;
    for (const { entity } of matches) if (holds(entity, lowerCase)) yield entity;

    for (const source of this.index.mayHold(query)) {
      if (holds(entityOf(source), lowerCase)) yield entityOf(source);
    }

    for (const { entity } of matches) yield entity;
    for (let limit = leaders; limit < total; limit *= 8) {
      for (const { entity } of this.rank(query, limit * 8).matches) yield entity;
    }
  }

  private sourceOf(name: string): Source | undefined {
    const timeline = this.graph.entityTimelines.get(name);
    return timeline?.current ? timeline : this.guests.get(name);
  }

  private add(source: Source): void {
    const { name, entityType, observations } = entityOf(source);
    this.index.add(source, [entityType, ...observations], name);
  }
}
