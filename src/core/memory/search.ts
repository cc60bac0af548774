import type { Project } from '../project.ts';
import { EntityIndex } from './entity-index.ts';
import type { Graph } from './graph.ts';
import { JournalDecisions } from './unasked/decisions.ts';

/** Keeps the index of the project's graph, which is built by the first search and after each checkout. */
export class MemorySearch {
  /** Weak, so that the last branch's graph is not held while the next one's is loaded. */
  private readonly indexes = new WeakMap<Graph, EntityIndex>();

  constructor(private readonly project: Project) {}

  over(graph: Graph): EntityIndex {
    const index = this.indexes.get(graph) ?? new EntityIndex(graph);
    this.indexes.set(graph, index);

    index.refresh(this.project.use(JournalDecisions).current());
    return index;
  }
}
