import { listSome } from '../../platform/text.ts';
import { namesakesOf, overridesAmong } from './bases.ts';
import { type Callee, type CallNode, calleesOf } from './callees.ts';
import { type CodeGraph, widestLevel } from './graph.ts';
import { type Defined, labelOf } from './site.ts';

function choicesOf({ name, targets }: Callee): string {
  return `${name} [ambiguous: ${listSome(targets.map(labelOf), 3)}]`;
}

/** A line for each call, indented by depth. A function's own calls are shown once, where it is nearest the root. */
export function drawTree(nodes: Map<object, CallNode>, roots: Defined[]): string[] {
  const lines: string[] = [];
  const drawn = new Set<CallNode>();

  const draw = (site: Defined, trail: object[], mark: string): void => {
    const node = nodes.get(site.definition);
    const inside = node?.callees?.filter(({ targets }) => targets.length > 0) ?? [];
    const expands = node?.depth === trail.length && !drawn.has(node);
    const elsewhere = !expands && inside.length > 0 ? ' [shown elsewhere]' : '';
    const repeat = trail.includes(site.definition) ? ' [recursive]' : elsewhere;

    lines.push(`${' '.repeat(trail.length)}${labelOf(site)}${mark}${repeat}`);
    if (!expands) return;
    drawn.add(node);

    for (const callee of inside) {
      const [target, other] = callee.targets;
      if (target && !other) draw(target, [...trail, site.definition], callee.ambiguous ? ' [ambiguous]' : '');
      else lines.push(`${' '.repeat(trail.length + 1)}${choicesOf(callee)}`);
    }
  };

  for (const root of roots) draw(root, [], '');
  return lines;
}

interface Step {
  site: Defined;
  from?: Step;
  callee?: Callee;
}

function describe({ site, from, callee }: Step): string[] {
  if (!from || !callee) return [labelOf(site)];

  const mark = callee.ambiguous ? ' [ambiguous]' : '';
  return [
    ...describe(from),
    `${labelOf(site)}, called at line ${from.site.file.lineAt(callee.offset)}${mark}`,
  ];
}

export interface PathSearch {
  steps?: string[];
  /** Calls were left unexplored, for the depth or the width of the search. */
  cut: boolean;
}

/** Adds to each list the overrides that its calls may lead to, as ambiguous calls. */
async function withOverrides(graph: CodeGraph, lists: Callee[][]): Promise<Callee[][]> {
  const dispatching = (list: Callee[]): Callee[] =>
    list.filter(({ dispatches, ambiguous }) => dispatches && !ambiguous);
  const called = lists.flatMap(dispatching).flatMap(({ targets }) => targets);
  const namesakes = new Set(called.flatMap((target) => namesakesOf(graph, target)));
  const overrides = await overridesAmong(
    graph,
    [...namesakes].filter(({ definition }) => !definition.declaration),
  );

  return lists.map((list) => [
    ...list,
    ...dispatching(list).map((callee) => ({
      ...callee,
      targets: callee.targets.flatMap(({ definition }) => overrides.get(definition) ?? []),
      ambiguous: true,
    })),
  ]);
}

async function search(
  graph: CodeGraph,
  roots: Defined[],
  isGoal: (site: Defined) => boolean,
  depth: number,
  sureOnly: boolean,
): Promise<PathSearch> {
  const seen = new Set(roots.map(({ definition }) => definition));
  let level = roots.map((site): Step => ({ site }));
  let cut = false;

  for (let reached = 1; reached <= depth && level.length > 0; reached++) {
    const written = await calleesOf(
      graph,
      level.map(({ site }) => site),
    );
    const lists = sureOnly ? written : await withOverrides(graph, written);
    const next: Step[] = [];

    for (const [index, from] of level.entries()) {
      for (const callee of lists[index]?.filter(({ ambiguous }) => !(ambiguous && sureOnly)) ?? []) {
        for (const site of callee.targets) {
          if (isGoal(site)) return { steps: describe({ site, from, callee }), cut: false };
          if (!seen.has(site.definition)) next.push({ site, from, callee });
          seen.add(site.definition);
        }
      }
    }

    cut ||= next.length > widestLevel;
    level = next
      .sort((a, b) => (a.callee?.targets.length ?? 0) - (b.callee?.targets.length ?? 0))
      .slice(0, widestLevel);
  }
  return { cut: cut || level.length > 0 };
}

/** The shortest chain of sure calls from a root to a goal, or failing that the shortest with ambiguous ones. */
export async function findPath(
  graph: CodeGraph,
  roots: Defined[],
  goals: Defined[],
  depth: number,
): Promise<PathSearch> {
  graph.tree.keepTo(roots.map(({ file }) => file));
  await graph.load(goals.map(({ definition }) => definition.name));

  const wanted = new Set(
    goals.flatMap((goal) => graph.standingFor(goal)).map(({ definition }) => definition),
  );
  const isGoal = ({ definition }: Defined): boolean => wanted.has(definition);

  const sure = await search(graph, roots, isGoal, depth, true);
  return sure.steps ? sure : search(graph, roots, isGoal, depth, false);
}
