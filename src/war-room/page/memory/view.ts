import type { Entity } from '../../../core/memory/entity.ts';
import { withQuery } from '../api.ts';
import { type Child, redraw, tag } from '../dom.ts';
import { figure } from '../parts/format.ts';
import { pageHeader } from '../parts/frames.ts';
import { choosableRow, livePages, markCurrent, oneAtATime, rowText } from '../parts/lists.ts';
import { empty, loading } from '../parts/states.ts';
import { linkTo, remember, type View } from '../view.ts';
import { entityDetail } from './entity.ts';

interface Found {
  entities: Entity[];
  entity_count: number;
  next_cursor?: string;
}

export const memoryView: View = (visit, [first]) => {
  const search = tag('input', {
    type: 'search',
    maxlength: 1_000,
    class: 'grow',
    placeholder: 'Search memory',
    'aria-label': 'Search memory',
    value: history.state?.query,
  });
  const size = tag('span');
  const results = tag('div', 'place', loading());
  const detail = tag('div', { class: 'stack', tabindex: -1 });
  const [nextSearch, nextEntity] = [oneAtATime(visit), oneAtATime(visit)];
  let selected: string | undefined;

  const select = (name: string): void => {
    selected = name;
    remember('memory', name);
    redraw(detail, entityDetail(nextEntity(), name, follow));
    markCurrent(results, name);
  };

  /** A step along a relation can be taken back with the browser's Back. */
  const follow = (name: string): void => {
    if (name === selected) return;

    history.pushState(history.state, '', linkTo('memory', name));
    select(name);
    detail.focus();
  };

  const drawFound = ({ entities, entity_count }: Found): Child => {
    size.textContent = ` ${figure(entity_count)}\u00a0${entity_count === 1 ? 'entity' : 'entities'}.`;
    if (entity_count === 0) {
      return empty(
        'memory',
        'Nothing is remembered yet',
        'Agents add to memory with ',
        tag('code', '', 'create_entities'),
        ' as they learn about the project.',
      );
    }
    if (!entities[0]) return empty('search', 'Nothing matches', 'Try fewer or other words.');
    if (selected === undefined) select(entities[0].name);

    return entities.map(({ name, entityType, observations }) =>
      choosableRow(
        name,
        selected,
        () => select(name),
        rowText(name, observations[0]),
        tag('span', 'chip clipped', entityType),
      ),
    );
  };

  const find = (): unknown =>
    livePages(nextSearch(), withQuery('memory', { query: search.value }), drawFound, results);
  search.addEventListener('input', () => {
    history.replaceState({ query: search.value }, '');
    selected = undefined;
    find();
  });
  find();
  if (first) select(first);

  return [
    pageHeader('Memory', ['What agents have learnt about this project.', size]),
    tag('div', 'master-detail', tag('section', 'card', tag('div', 'card-header', search), results), detail),
  ];
};
