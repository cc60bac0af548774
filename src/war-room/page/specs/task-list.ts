import { statuses } from '../../../core/specs/format.ts';
import { mentions } from '../../../platform/text.ts';
import type { NodeView } from '../../routes/specs.ts';
import { type Child, redraw, tag } from '../dom.ts';
import { moment } from '../parts/format.ts';
import { card } from '../parts/frames.ts';
import { choosableRow, LongList, rowText } from '../parts/lists.ts';
import { empty } from '../parts/states.ts';
import { inWords, statusIcon } from '../parts/status.ts';

function taskRow(
  { id, title, status, claim }: NodeView,
  select: (id: string) => void,
  selected?: string,
): Child {
  return choosableRow(
    id,
    selected,
    () => select(id),
    statusIcon(status),
    rowText(title, id, claim?.since && ['since ', moment(claim.since)]),
    claim?.owner && tag('span', 'chip clipped', claim.owner),
  );
}

export function claimsCard(nodes: NodeView[], select: (id: string) => void): HTMLElement {
  const held = nodes.filter(({ claim }) => claim);
  const rows = new LongList<NodeView>('', 20, (node) => taskRow(node, select));

  return card(
    'Who holds what',
    held.length > 0
      ? rows.show(held)
      : empty('pending', 'No task is held', 'An agent claims one when it starts work.'),
  );
}

/** Every task of a spec, narrowed by words and by status. */
export class TaskList {
  readonly element: HTMLElement;

  private readonly words = tag('input', {
    type: 'search',
    class: 'grow',
    placeholder: 'Filter by title, id or owner',
    'aria-label': 'Filter tasks',
  });
  private readonly status = tag(
    'select',
    { 'aria-label': 'Status' },
    tag('option', { value: '' }, 'Any status'),
    ['ready', ...statuses].map((value) => tag('option', { value }, inWords(value))),
  );
  private readonly nothing = tag('div');
  private readonly rows: LongList<NodeView>;
  private nodes: NodeView[] = [];
  private selected?: string;

  constructor(select: (id: string) => void) {
    this.rows = new LongList('scrolling', 100, (node) => taskRow(node, select, this.selected));

    const filters = tag(
      'div',
      { class: 'card-header', oninput: () => this.show(this.nodes, this.selected) },
      this.words,
      this.status,
    );
    this.element = tag('div', '', filters, this.rows.element, this.nothing);
  }

  show(nodes: NodeView[], selected: string | undefined): void {
    this.nodes = nodes;
    this.selected = selected;

    const matching = nodes
      .filter(
        ({ is_work, status }) =>
          (is_work || status === 'blocked') && [status, ''].includes(this.status.value),
      )
      .filter(({ id, title, claim }) => mentions(`${id} ${title} ${claim?.owner ?? ''}`, this.words.value));
    this.rows.show(matching);
    redraw(this.nothing, matching.length === 0 && empty('search', 'No task matches'));
  }
}
