import { addEntities, type Observations } from '../../core/memory/entity-edits.ts';
import {
  array,
  type Infer,
  integer,
  isRecord,
  object,
  optional,
  string,
  text,
} from '../../platform/schema.ts';
import { type Arguments, operation } from '../operation.ts';
import { store } from './access.ts';
import { sampleGraph } from './sample.ts';
import { echoed } from './shapes.ts';
import { unquoted } from './spellings.ts';

export const additionShape = object({ entityName: string(), addedObservations: array(string()) });

export function additionsOf(added: readonly Observations[]): Infer<typeof additionShape>[] {
  return added.map(({ name, observations }) => ({ entityName: name, addedObservations: observations }));
}

/** The other tools call the list `observations`, and so callers do here. */
function withContents(addition: unknown): unknown {
  if (!isRecord(addition) || 'contents' in addition) return addition;

  const { observations, ...rest } = addition;
  return { contents: observations, ...rest };
}

/** DevFlow takes one entity's additions at the top level. */
function asList(raw: Arguments): Arguments {
  const list = unquoted(raw.observations);
  const hasName = 'entityName' in raw || 'entity_name' in raw;
  if (Array.isArray(list) && list.some(isRecord)) return { ...raw, observations: list.map(withContents) };
  if (!hasName) return raw;

  const { observations, ...single } = raw;
  return { observations: [{ contents: observations, ...single }] };
}

export const addObservations = operation({
  name: 'add_observations',
  description: 'Add facts to existing entities.',
  effect: 'write',
  input: object({ observations: array(object({ entityName: text(), contents: array(text()) })) }),
  output: object({
    results: array(additionShape),
    count: integer(),
    entityName: optional(string()),
    addedObservations: optional(array(string())),
  }),
  adapt: asList,
  given: sampleGraph,
  examples: [{ observations: [{ entityName: 'Checkout', contents: ['Guests need no account'] }] }],
  run: async ({ observations }, context) => {
    const { extended } = await store(context, (graph) =>
      addEntities(
        graph,
        observations.map(({ entityName, contents }) => ({
          ...graph.require(entityName),
          observations: contents,
        })),
      ),
    );

    const results = echoed(additionsOf(extended), context);
    const count = extended.reduce((sum, entity) => sum + entity.observations.length, 0);
    return { results, count, ...(extended.length === 1 ? results[0] : {}) };
  },
});
