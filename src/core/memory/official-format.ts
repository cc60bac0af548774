import { FoundryError } from '../../platform/errors.ts';
import { tryParseJson } from '../../platform/json.ts';
import { array, isRecord, type ObjectSchema, object, text } from '../../platform/schema.ts';
import { SchemaViolation, validate } from '../../platform/validate.ts';
import { requireCapacity } from './capacity.ts';
import type { Entity } from './entity.ts';
import type { Graph } from './graph.ts';
import { relationDefaults } from './relation.ts';
import type { GivenRelation } from './relation-edits.ts';
import { givenRelation } from './schemas.ts';

/* The `memory.jsonl` of the official memory server, which ignores the keys that it does not know. */

export interface OfficialGraph {
  entities: Entity[];
  relations: GivenRelation[];
  /** The numbers of the lines that are neither. */
  otherLines: number[];
}

/** Other keys are ignored, so a misspelt `observations` must not pass for an empty list. */
const storedEntity = object({ name: text(), entityType: text(), observations: array(text()) });

function knownFields<Value>(schema: ObjectSchema<Value>, line: Record<string, unknown>): Value {
  return validate(
    schema,
    Object.fromEntries(Object.keys(schema.properties).map((key) => [key, line[key] ?? undefined])),
  );
}

/** A line of the log is at least this much longer than the line that it is made from. */
const stampBytes = 50;

export function parseOfficial(file: string, content: string): OfficialGraph {
  const graph: OfficialGraph = { entities: [], relations: [], otherLines: [] };
  const lines = content.split('\n');
  requireCapacity(`As a log, ${file} would have`, content.length + lines.length * stampBytes);

  for (const [index, source] of lines.entries()) {
    if (source.trim() === '') continue;

    try {
      const line = tryParseJson(source.trim());
      if (!isRecord(line)) throw new SchemaViolation('invalid', '', 'The line is not a JSON object.');

      const type = String(line.type).toLowerCase();
      if (type === 'entity') graph.entities.push(knownFields(storedEntity, line));
      else if (type === 'relation') graph.relations.push(knownFields(givenRelation, line));
      else graph.otherLines.push(index + 1);
    } catch (error) {
      if (!(error instanceof SchemaViolation)) throw error;

      const remediation = 'Nothing was imported. The file must be UTF-8 with one entity or relation a line.';
      throw new FoundryError('INVALID_FORMAT', `${file}:${index + 1}: ${error.message}`, remediation);
    }
  }
  return graph;
}

export function formatOfficial(graph: Graph): string {
  const entities = graph.entities().map((entity) => ({ type: 'entity', ...entity }));
  const relations = graph.storedRelations().map((relation) => ({
    type: 'relation',
    ...relation,
    strength: relation.strength === relationDefaults.strength ? undefined : relation.strength,
    confidence: relation.confidence === relationDefaults.confidence ? undefined : relation.confidence,
  }));

  return [...entities, ...relations].map((line) => JSON.stringify(line)).join('\n');
}
