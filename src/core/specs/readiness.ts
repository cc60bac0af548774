import { addTo } from '../../platform/collections.ts';

/** A node of any plan. Only `completed` satisfies a dependency, and `blocked` holds back all beneath it. */
export interface PlanNode {
  id: string;
  status: string;
  blockedBy: readonly string[];
  /** A node waits for whatever its ancestors wait for, and a parent waits for its children. */
  parent?: string;
}

export interface Obstacle {
  kind: 'dependency' | 'missing' | 'blocked' | 'child';
  /** The node in the way. */
  id: string;
  /** The node that it holds up directly: the one asked about, or an ancestor. */
  holds: string;
}

/** What can be worked on in a plan as it stands. Nodes come in the plan's order, parents before children. */
export class Readiness<Node extends PlanNode> {
  private readonly held = new Set<string>();
  private readonly openChildren = new Map<string, string[]>();

  constructor(
    private readonly nodes: readonly Node[],
    private readonly byId: ReadonlyMap<string, Node> = new Map(nodes.map((node) => [node.id, node])),
  ) {
    for (const { id, status, parent, blockedBy } of nodes) {
      const inherited = parent !== undefined && this.held.has(parent);
      if (inherited || status === 'blocked' || blockedBy.some((other) => !this.isDone(other)))
        this.held.add(id);
      if (parent !== undefined && status !== 'completed') addTo(this.openChildren, parent, id);
    }
  }

  /** Whether nothing is in the node's way, whatever its own progress. */
  isClear(id: string): boolean {
    return !this.held.has(id) && !this.openChildren.has(id);
  }

  /** The nodes with nothing in their way that are waiting to start, in the plan's order. */
  ready(isWaiting = (node: Node): boolean => node.status === 'pending'): Node[] {
    return this.nodes.filter((node) => this.isClear(node.id) && isWaiting(node));
  }

  /** The node, then its ancestors. */
  lineage(id: string): Node[] {
    const line: Node[] = [];
    for (let node = this.byId.get(id); node; node = node.parent ? this.byId.get(node.parent) : undefined) {
      line.push(node);
    }
    return line;
  }

  obstacles(id: string): Obstacle[] {
    const inherited = this.lineage(id).flatMap(({ id: holds, status, blockedBy }): Obstacle[] => [
      ...(status === 'blocked' ? [{ kind: 'blocked', id: holds, holds } as const] : []),
      ...blockedBy
        .filter((other) => !this.isDone(other))
        .map(
          (other): Obstacle => ({ kind: this.byId.has(other) ? 'dependency' : 'missing', id: other, holds }),
        ),
    ]);
    const children = this.openChildren.get(id) ?? [];
    return [...inherited, ...children.map((child): Obstacle => ({ kind: 'child', id: child, holds: id }))];
  }

  private isDone(id: string): boolean {
    return this.byId.get(id)?.status === 'completed';
  }
}
