import type { Project } from '../project.ts';
import { EntityIndex } from './entity-index.ts';
import type { Graph } from './graph.ts';
import { JournalDecisions } from './unasked/decisions.ts';

/** Keeps the index of the project's graph, which is built by the first search and after each checkout. */
export class MemorySearch {
  private index?: EntityIndex;

  constructor(private readonly project: Project) {}

  over(graph: Graph): EntityIndex {
    if (this.index?.graph !== graph) this.index = new EntityIndex(graph);

    this.index.refresh(this.project.use(JournalDecisions).current());
    return this.index;
  }
}
