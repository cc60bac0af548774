import { type CodeGraph, widestLevel } from './graph.ts';
import { mayDispatch } from './resolve.ts';
import type { Use } from './scanner/scanned.ts';
import type { Defined } from './site.ts';

export interface Callee {
  name: string;
  /** Where it is first called. */
  offset: number;
  /** Empty for a function from outside the project. */
  targets: Defined[];
  ambiguous: boolean;
  /** An override of a target may run in its place. */
  dispatches: boolean;
}

function callsIn({ file, definition }: Defined): Use[] {
  return file.usesBetween(definition.nameStart, definition.end).filter(({ role }) => role === 'call');
}

/** What each site calls, in order and without repeats. Functions nested in it count as part of it. */
export async function calleesOf(graph: CodeGraph, sites: Defined[]): Promise<Callee[][]> {
  await graph.load(sites.flatMap((site) => callsIn(site).map((use) => graph.origin(site.file, use).name)));
  const lists: Callee[][] = [];

  for (const site of sites) {
    const callees = new Map<object | string, Callee>();

    for (const use of callsIn(site)) {
      const found = graph.resolve(site.file, use);
      const { targets, ambiguous } = found.unlikely ? { targets: [], ambiguous: false } : found;
      const key = ambiguous ? `${use.name}?` : (targets[0]?.definition ?? use.name);

      const callee = callees.get(key) ?? {
        name: use.name,
        offset: use.offset,
        targets,
        ambiguous,
        dispatches: false,
      };
      callee.dispatches ||= targets.some((target) => mayDispatch(site.file, use, target));
      callees.set(key, callee);
      if (graph.tree.pace.isDue) await graph.tree.pace.rest();
    }
    lists.push([...callees.values()]);
  }
  return lists;
}

export interface CallNode {
  site: Defined;
  /** 0 for a root. */
  depth: number;
  /** What it calls, if the search went on from here. */
  callees?: Callee[];
}

/** The functions that the roots lead to within `depth` calls. An edge with several targets is not followed. */
export async function reachForward(
  graph: CodeGraph,
  roots: Defined[],
  depth: number,
): Promise<{ nodes: Map<object, CallNode>; tooWide: boolean }> {
  graph.tree.keepTo(roots.map(({ file }) => file));

  const nodes = new Map<object, CallNode>(roots.map((site) => [site.definition, { site, depth: 0 }]));
  let level = [...nodes.values()];

  for (let reached = 1; reached <= depth && level.length > 0; reached++) {
    if (reached > 1 && level.length > widestLevel) return { nodes, tooWide: true };

    const lists = await calleesOf(
      graph,
      level.map(({ site }) => site),
    );
    for (const [index, node] of level.entries()) node.callees = lists[index];

    level = [];
    for (const {
      targets: [site, other],
    } of lists.flat()) {
      if (!site || other || nodes.has(site.definition)) continue;

      const node = { site, depth: reached };
      nodes.set(site.definition, node);
      level.push(node);
    }
  }
  return { nodes, tooWide: false };
}
