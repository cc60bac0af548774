import type { Entity } from '../../core/memory/entity.ts';
import { excerptOf } from '../../core/memory/excerpt.ts';
import { JournalDecisions } from '../../core/memory/unasked/decisions.ts';
import { FoundryError } from '../../platform/errors.ts';
import { offsetOf, paginate } from '../../platform/paging.ts';
import { quoted } from '../../platform/text.ts';
import { currentGraph, currentIndex } from '../../tools/memory/access.ts';
import { type Answer, type ApiRequest, routesOf } from '../route.ts';

export interface Neighbour {
  name: string;
  entityType: string;
  relationType: string;
  direction: 'incoming' | 'outgoing';
}

export interface EntityChange {
  version: number;
  validFrom: number;
  /** When the entity was deleted, if this version was its last. */
  deletedAt?: number;
  added: string[];
  removed: string[];
}

const entitiesPerPage = 20;
const neighboursPerPage = 10;
const versionsPerPage = 10;
const excerptLength = 400;

/** A page of entities alone: the memory tools would spend whole pages on one hub's relations. */
async function search(request: ApiRequest): Promise<Answer> {
  const { query: words = '', cursor, ...others } = request.query;
  const [unknown] = Object.keys(others);
  if (unknown)
    throw new FoundryError('VALIDATION_ERROR', `${quoted(unknown)} is not known.`, 'Pass query or cursor.');

  const query = words.trim().slice(0, 10_000);
  const all = (await currentGraph(request)).entities();
  const found: Entity[] = [];

  for (const entity of query ? (await currentIndex(request)).find(query) : all.toReversed()) {
    if (found.push(entity) > offsetOf(cursor) + entitiesPerPage) break;
  }

  const { items, next_cursor } = paginate(found, { cursor, limit: entitiesPerPage }, (entity) =>
    excerptOf(entity, query, excerptLength),
  );
  return { data: { entities: items, entity_count: all.length, next_cursor } };
}

/** Search also finds the decisions in journals, so they open as entities do. */
async function entityOf(request: ApiRequest): Promise<Entity> {
  const { name = '' } = request.query;
  const graph = await currentGraph(request);
  return graph.entity(name) ?? request.use(JournalDecisions).current().get(name) ?? graph.require(name);
}

async function neighbours(request: ApiRequest): Promise<Answer> {
  const { name } = await entityOf(request);
  const graph = await currentGraph(request);
  const wanted = { cursor: request.query.cursor, limit: neighboursPerPage };

  const { items, ...page } = paginate(
    graph.relationsTouching([name]),
    wanted,
    ({ from, to, relationType }): Neighbour => {
      const other = graph.require(from === name ? to : from);
      const direction = from === name ? 'outgoing' : 'incoming';
      return { name: other.name, entityType: other.entityType, relationType, direction };
    },
  );
  return { data: { neighbours: items, ...page } };
}

/** Newest first, each version as what it changed. */
async function history(request: ApiRequest): Promise<Answer> {
  const { name = '', cursor } = request.query;
  const timeline = (await currentGraph(request)).entityTimelines.get(name);
  const versions = timeline?.versions() ?? [];

  const { items, ...page } = paginate(
    [...versions.entries()].reverse(),
    { cursor, limit: versionsPerPage },
    ([index, each]): EntityChange => {
      const { version, validFrom, validTo, changeCount } = each;
      const previous = versions[index - 1];
      const before = new Set(
        previous?.validTo === validFrom ? timeline?.after(previous.changeCount)?.observations : [],
      );
      const after = new Set(timeline?.after(changeCount)?.observations);

      return {
        version,
        validFrom,
        deletedAt: validTo === versions[index + 1]?.validFrom ? undefined : validTo,
        added: [...after].filter((text) => !before.has(text)),
        removed: [...before].filter((text) => !after.has(text)),
      };
    },
  );
  return { data: { history: items, ...page } };
}

/** A name goes in the query, because it may be anything, `..` included. */
export const memoryRoutes = routesOf('memory', [
  { method: 'GET', path: 'memory', answer: search },
  {
    method: 'GET',
    path: 'memory/entity',
    answer: async (request) => ({ data: await entityOf(request) }),
  },
  { method: 'GET', path: 'memory/neighbours', answer: neighbours },
  { method: 'GET', path: 'memory/history', answer: history },
]);
