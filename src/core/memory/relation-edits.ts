import { FoundryError } from '../../platform/errors.ts';
import { listSome, quoted } from '../../platform/text.ts';
import type { RelationEdit, RelationFields, RelationKey } from './change.ts';
import type { Graph } from './graph.ts';
import type { Plan } from './memory.ts';
import {
  keyOf,
  keyText,
  newRelation,
  type Relation,
  type RelationTimeline,
  wouldChange,
} from './relation.ts';

export type GivenRelation = RelationKey & RelationFields;

/** The first of each key. */
function distinct<Item extends RelationKey>(relations: readonly Item[]): Item[] {
  const seen = new Set<string>();
  return relations.filter((relation) => !seen.has(keyText(relation)) && seen.add(keyText(relation)));
}

function setting(op: 'relate' | 'update', given: GivenRelation): RelationEdit {
  return {
    op,
    ...keyOf(given),
    strength: given.strength,
    confidence: given.confidence,
    metadata: given.metadata,
  };
}

export function unrelate({ key, liveCalls }: RelationTimeline): RelationEdit {
  return { op: 'unrelate', ...keyOf(key), seen: liveCalls };
}

export interface Relating extends Plan {
  created: Relation[];
  /** How many exist already with other values than those given. */
  differing: number;
}

/** Relations that exist are left as they are. Whether the ends exist is for the caller to check. */
export function addRelations(graph: Graph, relations: readonly GivenRelation[]): Relating {
  const relating: Relating = { edits: [], created: [], differing: 0 };

  for (const given of distinct(relations)) {
    const existing = graph.relationTimeline(given)?.current;
    if (existing) {
      relating.differing += Number(wouldChange(existing, given));
      continue;
    }

    relating.edits.push(setting('relate', given));
    relating.created.push(newRelation(given));
  }
  return relating;
}

function requireRelation(graph: Graph, key: RelationKey): Relation {
  const relation = graph.relation(key);
  if (relation) return relation;

  const [from, to] = [key.from, key.to].map((name) => quoted(graph.require(name).name));
  const types = graph
    .relationsTouching([key.from])
    .filter((other) => other.from === key.from && other.to === key.to)
    .map(({ relationType }) => quoted(relationType));

  throw new FoundryError(
    'NOT_FOUND',
    `There is no relation ${quoted(key.relationType)} from ${from} to ${to}.`,
    `${types.length > 0 ? `There is ${listSome(types, 10)}. ` : ''}create_relations adds a new one.`,
  );
}

export function updateRelation(graph: Graph, given: GivenRelation): Plan {
  requireRelation(graph, given);
  return { edits: [setting('update', given)] };
}

export function deleteRelations(
  graph: Graph,
  keys: readonly RelationKey[],
): Plan & { missing: RelationKey[] } {
  const edits: RelationEdit[] = [];
  const missing: RelationKey[] = [];

  for (const key of distinct(keys)) {
    const timeline = graph.relationTimeline(key);
    if (timeline?.current) edits.push(unrelate(timeline));
    else missing.push(key);
  }
  return { edits, missing };
}
