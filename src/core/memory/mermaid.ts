import { clip } from '../../platform/text.ts';
import type { Graph } from './graph.ts';

/** Mermaid refuses a diagram with more than 500 edges. */
const mostEdges = 500;

/** Anything that Mermaid, Markdown or HTML could read as syntax is written as its number. */
function label(text: string): string {
  const plain = clip(text.replace(/\s+/g, ' '), 80);
  return (
    plain.replace(/[^\p{L}\p{M}\p{N} .,/-]/gu, (character) => `#${character.codePointAt(0)};`).trim() || ' '
  );
}

/** The entities within `depth` relations of `name`, nearest first, as a flowchart of at most `limit` of them. */
export function neighbourhood(
  graph: Graph,
  name: string,
  depth: number,
  limit: number,
): { diagram: string; isWhole: boolean } {
  const reached = new Set([graph.require(name).name]);

  for (let step = 0; step < depth && reached.size <= limit; step++) {
    for (const { from, to } of graph.relationsTouching([...reached])) reached.add(from).add(to);
  }

  const ids = new Map([...reached].slice(0, limit).map((each, index) => [each, `n${index}`]));
  const nodes = [...ids].map(
    ([each, id]) => `${id}["${label(each)}<br>(${label(graph.require(each).entityType)})"]`,
  );
  const edges = graph
    .relationsTouching([...ids.keys()])
    .filter(({ from, to }) => ids.has(from) && ids.has(to))
    .map(({ from, to, relationType }) => `${ids.get(from)} -->|"${label(relationType)}"| ${ids.get(to)}`);

  return {
    diagram: ['flowchart LR', ...nodes, ...edges.slice(0, mostEdges), 'style n0 stroke-width:3px'].join(
      '\n  ',
    ),
    isWhole: reached.size <= limit && edges.length <= mostEdges,
  };
}
