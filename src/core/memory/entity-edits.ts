import type { Edit, EntityEdit } from './change.ts';
import type { Entity } from './entity.ts';
import type { Graph } from './graph.ts';
import type { Plan } from './memory.ts';
import { unrelate } from './relation-edits.ts';

export interface Observations {
  name: string;
  observations: string[];
}

/** One item for each name, with the observations of all that have it, each once. */
function byName<Item extends Observations>(items: readonly Item[]): Item[] {
  const groups = new Map<string, { first: Item; texts: Set<string> }>();

  for (const item of items) {
    const group = groups.get(item.name) ?? { first: item, texts: new Set() };
    for (const text of item.observations) group.texts.add(text);
    groups.set(item.name, group);
  }
  return [...groups.values()].map(({ first, texts }) => ({ ...first, observations: [...texts] }));
}

export interface Addition extends Plan {
  created: Entity[];
  /** Those that existed, each with its stored type and only its new observations. */
  extended: Entity[];
}

export function addEntities(graph: Graph, entities: readonly Entity[]): Addition {
  const addition: Addition = { edits: [], created: [], extended: [] };

  for (const { name, entityType, observations } of byName(entities)) {
    const existing = graph.entity(name);
    const known = new Set(existing?.observations);
    const added = {
      name,
      entityType: existing?.entityType ?? entityType,
      observations: observations.filter((text) => !known.has(text)),
    };

    addition[existing ? 'extended' : 'created'].push(added);
    if (!existing || added.observations.length > 0) addition.edits.push({ op: 'add', ...added });
  }
  return addition;
}

export interface Removal extends Plan {
  removed: Observations[];
  missing: Observations[];
}

/** The calls that ever added one of `texts`. */
function callsAdding(graph: Graph, name: string, texts: Set<string>): string[] {
  const changes = graph.entityTimelines.get(name)?.changes ?? [];
  const adding = changes.filter(
    (change) => change.op === 'add' && change.observations.some((text) => texts.has(text)),
  );
  return [...new Set(adding.map(({ id }) => id))];
}

export function removeObservations(graph: Graph, deletions: readonly Observations[]): Removal {
  const removal: Removal = { edits: [], removed: [], missing: [] };

  for (const { name, observations } of byName(deletions)) {
    const entity = graph.entity(name);
    const known = new Set(entity?.observations);
    const present = observations.filter((text) => known.has(text));
    const absent = observations.filter((text) => !known.has(text));

    if (absent.length > 0 || !entity) removal.missing.push({ name, observations: absent });
    if (entity) removal.removed.push({ name, observations: present });
    if (present.length === 0) continue;

    const seen = callsAdding(graph, name, new Set(present));
    removal.edits.push({ op: 'remove', name, observations: present, seen });
  }
  return removal;
}

export interface Deletion extends Plan {
  deleted: string[];
  missing: string[];
  relationCount: number;
}

/** Deleting an entity deletes its relations. */
export function deleteEntities(graph: Graph, names: readonly string[]): Deletion {
  const unique = [...new Set(names)];
  const deleted = unique.filter((name) => graph.entity(name));

  const relations: Edit[] = graph
    .timelinesTouching(deleted)
    .filter(({ current }) => current)
    .map(unrelate);
  const entities = deleted.map(
    (name): EntityEdit => ({ op: 'delete', name, seen: graph.entityTimelines.get(name)?.liveCalls ?? [] }),
  );

  return {
    edits: relations.concat(entities),
    deleted,
    missing: unique.filter((name) => !graph.entity(name)),
    relationCount: relations.length,
  };
}
