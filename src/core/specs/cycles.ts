import type { PlanNode } from './readiness.ts';

type Linked = Omit<PlanNode, 'status'>;

/** The start or the end of a node's work, with the events that must come before it. */
interface Event {
  id: string;
  after: Event[];
  /** How many of `after` the search has followed; undefined until it arrives. */
  followed?: number;
  /** Its place on the search's path, while it is there. */
  depth?: number;
}

/** Two events a node keep the graph linear in size, although a dependency binds a whole subtree. */
function eventsOf(nodes: readonly Linked[]): Event[] {
  const spans = new Map<string, { start: Event; end: Event }>();

  for (const { id } of nodes) {
    const start: Event = { id, after: [] };
    spans.set(id, { start, end: { id, after: [start] } });
  }

  for (const { id, parent, blockedBy } of nodes) {
    const span = spans.get(id);
    const outer = parent === undefined ? undefined : spans.get(parent);
    if (!span) continue;

    for (const other of blockedBy) {
      const needed = spans.get(other);
      if (needed) span.start.after.push(needed.end);
    }
    if (outer) {
      span.start.after.push(outer.start);
      outer.end.after.push(span.end);
    }
  }
  return [...spans.values()].map(({ end }) => end);
}

/**
 * Up to `most` rings of nodes that wait for each other, through dependencies or through the tree.
 * Each lists its ids in waiting order and ends with the first again. No recursion, so chains may be long.
 */
export function findCycles(nodes: readonly Linked[], most = 10): string[][] {
  const cycles: string[][] = [];
  const path: Event[] = [];

  const enter = (event: Event): void => {
    event.followed = 0;
    event.depth = path.push(event) - 1;
  };

  for (const first of eventsOf(nodes)) {
    if (first.followed === undefined) enter(first);

    for (let event = path.at(-1); event && cycles.length < most; event = path.at(-1)) {
      const next = event.after[event.followed ?? 0];
      event.followed = (event.followed ?? 0) + 1;

      if (!next) {
        event.depth = undefined;
        path.pop();
      } else if (next.depth !== undefined) {
        cycles.push([...new Set(path.slice(next.depth).map(({ id }) => id)), next.id]);
      } else if (next.followed === undefined) {
        enter(next);
      }
    }
  }
  return cycles;
}

export function describeCycle(ids: string[]): string {
  return (ids.length > 12 ? [...ids.slice(0, 6), '…', ...ids.slice(-3)] : ids).join(' → ');
}
