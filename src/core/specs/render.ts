import { clip } from '../../platform/text.ts';
import { verificationOf } from './evidence/checks.ts';
import { textOf, textsOf } from './format.ts';
import { purposeOf, type SpecNode, subtree } from './nodes.ts';
import { describeProgress, type Spec } from './spec.ts';

/** Mermaid refuses more than 500 edges, and nobody reads that many. */
const mostDrawn = { nodes: 120, edges: 400 };
const colours = { completed: '#c8e6c9', in_progress: '#fff3b0', blocked: '#ffcdd2', failed: '#ffcdd2' };

/** A code span that no bare link runs into, or an underscore within a word; else a sign that Markdown reads. */
const signs = /((?<=(?:^| )\(?)`[^`]+`(?!`)|(?<=[\p{L}\p{N}])_+(?=[\p{L}\p{N}]))|[\\`*_[\]<>|&~]/gu;

/** Text on one line, in which only code spans keep their meaning. */
export function inMarkdown(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(signs, (sign, harmless) => harmless ?? `\\${sign}`)
    .replace(/^[#+-]/, '\\$&');
}

function inMermaid(text: string): string {
  return clip(text.normalize().replace(/\s+/g, ' '), 60).replace(
    /[^\p{L}\p{M}\p{N} .,:/…-]/gu,
    (sign) => `#${sign.codePointAt(0)};`,
  );
}

function edgesAmong(nodes: readonly SpecNode[]): [from: string, to: string][] {
  const drawn = new Set(nodes.map(({ id }) => id));
  return nodes.flatMap(({ id, blockedBy }) =>
    blockedBy.filter((other) => drawn.has(other)).map((other): [string, string] => [other, id]),
  );
}

/** Every node if that can be read; else the phases alone. */
function graph(all: readonly SpecNode[]): string[] {
  const fits = all.length <= mostDrawn.nodes && edgesAmong(all).length <= mostDrawn.edges;
  const nodes = fits ? all : all.filter(({ type }) => type === 'phase').slice(0, mostDrawn.nodes);
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const byId = new Map(nodes.map((node) => [node.id, node]));

  const draw = (node: SpecNode): string[] => {
    const box = `${names.get(node.id)}["${inMermaid(`${node.id}: ${node.title}`)}"]`;
    const inner = node.children.flatMap((id) => byId.get(id) ?? []).flatMap(draw);
    if (inner.length > 0) return [`subgraph ${box}`, ...inner.map((line) => ` ${line}`), 'end'];
    return [node.status === 'pending' ? box : `${box}:::${node.status}`];
  };

  return [
    '```mermaid',
    'flowchart TD',
    ...nodes.filter(({ parent = '' }) => !byId.has(parent)).flatMap(draw),
    ...edgesAmong(nodes)
      .slice(0, mostDrawn.edges)
      .map(([from, to]) => `${names.get(from)} --> ${names.get(to)}`),
    ...Object.entries(colours).map(([status, fill]) => `classDef ${status} fill:${fill},color:#000`),
    '```',
    ...(fits ? [] : ['', 'The graph shows phases only, because there are too many tasks to draw.']),
  ];
}

function linesOf(spec: Spec, node: SpecNode, depth: number): string[] {
  const { id, type, title, status, metadata, blockedBy } = node;
  const description = purposeOf(node);

  if (type === 'phase') {
    const head = `## ${inMarkdown(`${id}: ${title}`)} (${node.completed}/${node.total})`;
    return ['', head, '', ...(description ? [inMarkdown(description), ''] : [])];
  }

  const path = textOf(metadata.file_path);
  const checks = textsOf(metadata.checks);
  const facts = [
    verificationOf(spec, node) ??
      (status !== 'pending' && status !== 'completed' && status.replace('_', ' ')),
    path && `\`${path}\``,
    checks.length > 0 && `checks: ${checks.join(', ')}`,
    blockedBy.length > 0 && `after ${clip(blockedBy.join(', '), 200)}`,
  ].filter(Boolean);
  const head = inMarkdown(`${id}: ${title}${facts.length > 0 ? ` (${facts.join('; ')})` : ''}`);
  const notes = [
    ...textsOf(description),
    ...textsOf(metadata.acceptance_criteria).map((text) => `Accept: ${text}`),
  ];

  const lines = [
    `- [${status === 'completed' ? 'x' : ' '}] ${head}`,
    ...notes.map((note) => `  - ${inMarkdown(note)}`),
  ];
  return lines.map((line) => '  '.repeat(Math.min(depth, 10)) + line);
}

/** The spec, or the part under `top`, as a Markdown checklist and a Mermaid graph. */
export function renderSpec(spec: Spec, top?: SpecNode): string {
  const nodes = (top ? subtree(spec.nodes, top) : spec.list).filter(({ type }) => type !== 'spec');
  const { mission } = spec;
  const depths = new Map<string | undefined, number>();

  const body = nodes.flatMap((node) => {
    const depth = node.type === 'phase' ? -1 : (depths.get(node.parent) ?? -1) + 1;
    depths.set(node.id, depth);
    return linesOf(spec, node, depth);
  });

  return [
    `# ${inMarkdown(spec.title)}`,
    '',
    ...(mission ? [inMarkdown(mission), ''] : []),
    `${describeProgress(nodes)}.`,
    ...body,
    '',
    '## Dependencies',
    '',
    ...graph(nodes),
    '',
  ].join('\n');
}
