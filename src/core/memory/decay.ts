import type { Graph } from './graph.ts';
import type { Relation } from './relation.ts';

const periodMs = 30 * 86_400_000;
const floor = 0.1;

/** `relation` with its confidence at `time`, if each 30 days since its last change keep the share `factor`. */
export function decayed(graph: Graph, relation: Relation, time: number, factor: number): Relation {
  const changedAt = graph.relationTimeline(relation)?.versions().at(-1)?.validFrom ?? time;
  const faded = relation.confidence * factor ** (Math.max(0, time - changedAt) / periodMs);
  const rounded = Number(faded.toFixed(6));

  return { ...relation, confidence: Math.min(relation.confidence, Math.max(floor, rounded)) };
}
