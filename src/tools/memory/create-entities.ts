import { addEntities } from '../../core/memory/entity-edits.ts';
import { givenEntity } from '../../core/memory/schemas.ts';
import { array, integer, object, optional } from '../../platform/schema.ts';
import { listSome, quoted } from '../../platform/text.ts';
import { operation } from '../operation.ts';
import { store } from './access.ts';
import { additionShape, additionsOf } from './add-observations.ts';
import { sampleEntities } from './sample.ts';
import { echoed, entityFields } from './shapes.ts';

export const createEntities = operation({
  name: 'create_entities',
  description:
    'Remember things for later sessions, one fact an observation. An existing entity gains the new ones.',
  effect: 'write',
  input: object({ entities: array(givenEntity) }),
  output: object({
    created: integer(),
    entities: array(object(entityFields)),
    existing: optional(array(additionShape)),
  }),
  examples: [{ entities: sampleEntities }],
  run: async ({ entities }, context) => {
    const { created, extended } = await store(context, (graph) => addEntities(graph, entities));

    const types = new Map([...created, ...extended].map(({ name, entityType }) => [name, entityType]));
    const kept = entities
      .filter(({ name, entityType }) => types.get(name) !== entityType)
      .map(({ name }) => `${quoted(name)} keeps the type ${quoted(types.get(name))}`);
    if (kept.length > 0) context.warn(`${listSome(kept, 5)}.`);

    return {
      created: created.length,
      entities: echoed(created, context),
      existing: extended.length > 0 ? echoed(additionsOf(extended), context) : undefined,
    };
  },
});
