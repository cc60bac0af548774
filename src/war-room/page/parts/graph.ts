import { type Child, measured, shape, tag } from '../dom.ts';
import { type Dependent, layOut, type Place } from './layout.ts';
import type { Tone } from './status.ts';

export interface GraphNode extends Dependent {
  caption: Child;
  title: string;
  footer?: Child;
  tone: Tone;
  isSelected?: boolean;
  choose?: () => void;
}

/** The share of a cell's width on each side of its node. */
const margin = 0.085;

function curveTo(x: number, y: number, [fromX, fromY]: [number, number]): string {
  const middle = (x + fromX) / 2;
  return `C${middle} ${fromY} ${middle} ${y} ${x} ${y}`;
}

/** In cells. An edge that passes other columns keeps to the gap below its target's row. */
function edgePath(from: Place, to: Place): string {
  const start: [number, number] = [from.column + 1 - margin, from.row + 0.5];
  const [endX, endY] = [to.column + margin, to.row + 0.5];
  if (to.column === from.column + 1) return `M${start} ${curveTo(endX, endY, start)}`;

  const gap = to.row > from.row ? to.row : to.row + 1;
  const leaves: [number, number] = [to.column - margin, gap];
  return `M${start} ${curveTo(from.column + 1 + margin, gap, start)} L${leaves} ${curveTo(endX, endY, leaves)}`;
}

/** Nodes are buttons, so that text wraps and the keyboard reaches them. Edges stretch behind them. */
export function graph(nodes: GraphNode[], kind = ''): HTMLElement {
  const { places, edges, columns, rows } = layOut(nodes);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const placeOf = (id: string): Place => places.get(id) as Place;

  const lines = edges.map(([from, to]) => {
    const tone = byId.get(from)?.tone === 'good' ? 'good' : 'plain';
    return shape('path', { class: tone, d: edgePath(placeOf(from), placeOf(to)) });
  });

  const buttons = nodes.map(({ id, caption, title, footer, tone, isSelected = false, choose }) => {
    const attributes = {
      class: `node ${tone}`,
      title,
      'data-key': id,
      'data-follows': edges.some(([, to]) => to === id),
      'aria-pressed': choose && isSelected,
      onclick: choose,
    };
    const button = tag(
      choose ? 'button' : 'div',
      attributes,
      tag('span', 'caption', caption),
      tag('span', 'title', title),
      footer,
    );
    return measured(button, { ...placeOf(id) });
  });

  const picture = shape(
    'svg',
    { class: 'edges', viewBox: `0 0 ${columns} ${rows}`, preserveAspectRatio: 'none', 'aria-hidden': true },
    lines,
  );
  return measured(tag('div', `graph ${kind}`, picture, buttons), { columns, rows, margin });
}

/** Scrolls a graph's canvas, but not the page, to the first node that fits `selector`. */
export function centreOn(canvas: HTMLElement, selector: string): void {
  const {
    offsetLeft = 0,
    offsetTop = 0,
    offsetWidth = 0,
  } = canvas.querySelector<HTMLElement>(selector) ?? {};
  canvas.scrollTo(offsetLeft + (offsetWidth - canvas.clientWidth) / 2, offsetTop - canvas.clientHeight / 2);
}
