import type { Entity } from './entity.ts';
import { EntityIndex } from './entity-index.ts';
import type { Graph } from './graph.ts';

/** Keeps the index of the project's graph, which is built by the first search and after each checkout. */
export class MemorySearch {
  private index?: EntityIndex;

  over(graph: Graph, guests: ReadonlyMap<string, Entity>): EntityIndex {
    if (this.index?.graph !== graph) this.index = new EntityIndex(graph);

    this.index.refresh(guests);
    return this.index;
  }
}
