import { withQuery } from '../api.ts';
import { type Child, redraw, tag } from '../dom.ts';
import type { Visit } from '../view.ts';
import { dotted, figure } from './format.ts';
import { failure, loading, notice } from './states.ts';

/** Draws `step` items at a time, so that a list of any length opens at once. It keeps its length when redrawn. */
export class LongList<Item> {
  readonly element: HTMLElement;
  private shown: number;

  constructor(
    kind: string,
    private readonly step: number,
    private readonly draw: (item: Item) => Child,
  ) {
    this.element = tag('div', kind);
    this.shown = step;
  }

  show(items: readonly Item[]): HTMLElement {
    const left = items.length - this.shown;
    const onclick = (): void => {
      this.shown += this.step;
      this.show(items);
    };

    const more =
      left > 0 &&
      tag('button', { class: 'more', 'data-key': 'more', onclick }, `Show more (${figure(left)} left)`);
    redraw(this.element, items.slice(0, this.shown).map(this.draw), more);
    return this.element;
  }
}

/** The two lines of text in a row of a list. */
export function rowText(name: Child, ...facts: Child[]): HTMLElement {
  return tag('span', 'grow', tag('span', 'name clipped', name), tag('small', 'clipped', dotted(...facts)));
}

/** A row of which one in its list is the current one. */
export function choosableRow(
  key: string,
  current: string | undefined,
  choose: () => void,
  ...content: Child[]
): HTMLElement {
  return tag(
    'button',
    { class: 'row', 'data-key': key, 'aria-current': key === current, onclick: choose },
    content,
  );
}

export function markCurrent(list: Element, key: string): void {
  for (const row of list.querySelectorAll<HTMLElement>('.row'))
    row.ariaCurrent = String(row.dataset.key === key);
}

export function pager(previous?: () => void, next?: () => void, position?: string): Child {
  const button = (label: string, onclick?: () => void): HTMLElement =>
    tag('button', { class: 'button small', 'data-key': label, 'aria-disabled': !onclick, onclick }, label);

  return (
    (previous || next) &&
    tag(
      'div',
      'pager',
      tag('span', 'grow muted', position),
      button('Previous', previous),
      button('Next', next),
    )
  );
}

/** Keeps `place` showing what the server has at `path`. */
export function live<Data extends object>(
  { api, signal }: Visit,
  path: string,
  draw: (data: Data) => Child,
  place: HTMLElement = tag('div', 'place', loading()),
): HTMLElement {
  void api.poll<Data & { warnings?: string[] }>(path, {
    signal,
    received: (data) =>
      redraw(
        place,
        data.warnings?.map((warning) => notice('warn', warning)),
        draw(data),
      ),
    refused: (error) => redraw(place, failure(error)),
  });
  return place;
}

/** Like `live`, for a list that the server gives a page at a time. */
export function livePages<Data extends { next_cursor?: string }>(
  visit: Visit,
  path: string,
  draw: (data: Data) => Child,
  place: HTMLElement = tag('div', 'place', loading()),
): HTMLElement {
  const nextPage = oneAtATime(visit);
  const turnTo = (cursors: string[]) => (): void => open(cursors);

  const open = (cursors: string[]): void => {
    const drawPage = (data: Data): Child => [
      draw(data),
      pager(
        cursors.length > 0 ? turnTo(cursors.slice(0, -1)) : undefined,
        data.next_cursor ? turnTo([...cursors, data.next_cursor]) : undefined,
        `Page ${cursors.length + 1}`,
      ),
    ];
    live(nextPage(), withQuery(path, { cursor: cursors.at(-1) }), drawPage, place);
  };

  open([]);
  return place;
}

/** For a part of a view that shows one thing after another: each call ends what the last one began. */
export function oneAtATime(visit: Visit): () => Visit {
  let current = new AbortController();

  return () => {
    current.abort();
    current = new AbortController();
    return { ...visit, signal: AbortSignal.any([visit.signal, current.signal]) };
  };
}
