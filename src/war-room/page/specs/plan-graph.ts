import { addTo } from '../../../platform/collections.ts';
import type { NodeView } from '../../routes/specs.ts';
import { type Child, redraw, tag } from '../dom.ts';
import { figure } from '../parts/format.ts';
import { card } from '../parts/frames.ts';
import { centreOn, type GraphNode, graph } from '../parts/graph.ts';
import { pager } from '../parts/lists.ts';
import { empty } from '../parts/states.ts';
import { meter, statusIcon, toneOf } from '../parts/status.ts';

const nodesPerPage = 24;

/** One level of a plan at a time, so that it reads the same with twenty tasks or two thousand. */
export class PlanGraph {
  readonly element: HTMLElement;

  private readonly trail = tag('span', 'trail');
  private readonly canvas = tag('div', 'canvas');
  private readonly pages = tag('div');
  private nodes = new Map<string, NodeView>();
  private level?: string;
  private selected?: string;
  private start = 0;

  constructor(private readonly select: (id: string) => void) {
    this.element = card(this.trail, [this.canvas, this.pages]);
  }

  show(nodes: NodeView[]): void {
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    if (!this.nodes.has(this.level ?? '')) this.level = nodes[0]?.type === 'spec' ? nodes[0].id : undefined;
    this.draw();
  }

  /** Opens a node that has children, and shows any other among its siblings. */
  reveal(id: string): void {
    if (!this.nodes.has(id)) return;

    this.selected = id;
    this.level = this.childrenOf(id).length > 0 ? id : this.nodes.get(id)?.parent;
    const position = Math.max(
      0,
      this.childrenOf(this.level).findIndex((node) => node.id === id),
    );
    this.start = position - (position % nodesPerPage);
    this.draw();
    centreOn(this.canvas, '[aria-pressed=true]');
  }

  showOpenWork(): void {
    centreOn(this.canvas, '.node:not(.good)');
  }

  private childrenOf(id: string | undefined): NodeView[] {
    return [...this.nodes.values()].filter(({ parent }) => parent === id);
  }

  /** The node, then its ancestors. */
  private lineage(id: string | undefined): NodeView[] {
    const line: NodeView[] = [];
    for (let node = this.nodes.get(id ?? ''); node; node = this.nodes.get(node.parent ?? '')) line.push(node);
    return line;
  }

  /** For each node of this level, the siblings that it or anything beneath it waits for. */
  private waitedFor(): Map<string | undefined, string[]> {
    const onLevel = (id: string): string | undefined =>
      this.lineage(id).find(({ parent }) => parent === this.level)?.id;
    const found = new Map<string | undefined, string[]>();

    for (const { id, blocked_by } of this.nodes.values()) {
      for (const other of blocked_by.flatMap((each) => onLevel(each) ?? [])) addTo(found, onLevel(id), other);
    }
    return found;
  }

  private footerOf({ is_work, claim, completed, total }: NodeView): Child {
    if (claim) return tag('small', 'clipped', claim.owner ?? 'Claimed');
    return (
      !is_work &&
      tag('span', 'progress', meter(total, [completed, 'good']), tag('small', '', `${completed}/${total}`))
    );
  }

  private draw(): void {
    const members = this.childrenOf(this.level);
    const waitedFor = this.waitedFor();
    if (this.start >= members.length) this.start = 0;

    const shown = members.slice(this.start, this.start + nodesPerPage).map(
      (node): GraphNode => ({
        id: node.id,
        after: [...new Set(waitedFor.get(node.id))],
        caption: [statusIcon(node.status), tag('span', 'clipped', node.id)],
        title: node.title,
        footer: this.footerOf(node),
        tone: toneOf(node.status),
        isSelected: node.id === this.selected,
        choose: () => this.select(node.id),
      }),
    );
    redraw(
      this.canvas,
      shown.length > 0 ? graph(shown, 'tall') : empty('specs', 'This spec has no tasks yet'),
    );

    const steps = this.lineage(this.level)
      .reverse()
      .map(({ id, title, type }) =>
        tag(
          'button',
          { class: 'clipped', 'data-key': id, onclick: () => this.select(id) },
          type === 'spec' ? 'Task graph' : title,
        ),
      );
    redraw(this.trail, steps.length > 0 ? steps : 'Task graph');
    this.drawPager(shown.length, members.length);
  }

  private drawPager(shown: number, total: number): void {
    const turnTo = (start: number): (() => void) | undefined => {
      if (start < 0 || start >= total) return undefined;

      return () => {
        this.start = start;
        this.draw();
        this.canvas.scrollTo(0, 0);
      };
    };

    const position = `${figure(this.start + 1)} to ${figure(this.start + shown)} of ${figure(total)}`;
    redraw(this.pages, pager(turnTo(this.start - nodesPerPage), turnTo(this.start + nodesPerPage), position));
  }
}
