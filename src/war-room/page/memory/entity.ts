import type { Entity } from '../../../core/memory/entity.ts';
import { counted } from '../../../platform/text.ts';
import type { EntityChange, Neighbour } from '../../routes/memory.ts';
import { withQuery } from '../api.ts';
import { type Child, tag } from '../dom.ts';
import { moment } from '../parts/format.ts';
import { card } from '../parts/frames.ts';
import { type GraphNode, graph } from '../parts/graph.ts';
import { LongList, live, livePages } from '../parts/lists.ts';
import { empty } from '../parts/states.ts';
import type { Visit } from '../view.ts';

interface Neighbourhood {
  neighbours: Neighbour[];
  total_count: number;
  next_cursor?: string;
}

/** Relations read from left to right: those that arrive, the entity, those that leave. */
function neighbourhood(
  name: string,
  neighbours: Neighbour[],
  total: number,
  select: (name: string) => void,
): Child {
  if (neighbours.length === 0) return empty('memory', 'No relations', 'Nothing is linked to this entity.');

  const others = neighbours.map(
    ({ name, entityType, relationType, direction }, index): GraphNode => ({
      id: String(index),
      after: direction === 'outgoing' ? ['centre'] : [],
      caption: tag('span', 'clipped', `${relationType} · ${entityType}`),
      title: name,
      tone: 'plain',
      choose: () => select(name),
    }),
  );

  const centre: GraphNode = {
    id: 'centre',
    after: others.filter(({ after }) => after.length === 0).map(({ id }) => id),
    caption: counted(total, 'relation'),
    title: name,
    tone: 'plain',
    isSelected: true,
    choose: () => select(name),
  };
  return tag('div', 'canvas', graph([centre, ...others], 'compact'));
}

function drawChange({ version, validFrom, deletedAt, added, removed }: EntityChange): Child {
  const lines = new LongList<[string, string]>('diff wrapped', 10, ([kind, text]) =>
    tag('div', kind, kind === 'added' ? '+ ' : '− ', text),
  );
  const marked = (kind: string, texts: string[]): [string, string][] => texts.map((text) => [kind, text]);

  return [
    deletedAt !== undefined &&
      tag('div', 'entry', tag('div', 'entry-head', tag('strong', 'grow', 'Deleted'), moment(deletedAt))),
    tag(
      'div',
      'entry',
      tag('div', 'entry-head', tag('strong', 'grow', `Version ${version}`), moment(validFrom)),
      lines.show([...marked('removed', removed), ...marked('added', added)]),
    ),
  ];
}

export function entityDetail(visit: Visit, name: string, select: (name: string) => void): Child {
  const pathTo = (part: string): string => withQuery(`memory/${part}`, { name });
  const observations = new LongList<string>('observations', 20, (text) => tag('p', '', text));

  return [
    live<Entity>(visit, pathTo('entity'), (entity) =>
      card(name, observations.show(entity.observations), tag('span', 'chip clipped', entity.entityType)),
    ),
    card(
      'Neighbourhood',
      livePages<Neighbourhood>(visit, pathTo('neighbours'), ({ neighbours, total_count }) =>
        neighbourhood(name, neighbours, total_count, select),
      ),
    ),
    card(
      'History',
      livePages<{ history: EntityChange[]; next_cursor?: string }>(visit, pathTo('history'), ({ history }) =>
        history.map(drawChange),
      ),
    ),
  ];
}
