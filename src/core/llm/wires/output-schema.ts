import type { Schema } from '../../../platform/schema.ts';

/** Whether every value has a type and every object names its keys, which vendors need to enforce a schema. */
export function isClosed({ type, items, properties = {}, additionalProperties }: Schema): boolean {
  if (!type || additionalProperties) return false;
  return [...(items ? [items] : []), ...Object.values(properties)].every(isClosed);
}

/** Spelt as OpenAI's own SDK spells it. */
function orNull(schema: Schema): object {
  const isPlain = !schema.enum && !schema.items && !schema.properties;
  return isPlain ? { ...schema, type: [schema.type, 'null'] } : { anyOf: [schema, { type: 'null' }] };
}

/**
 * A closed schema in the keywords that every vendor takes; bounds are checked once the answer is here.
 * OpenAI wants every key required, so with `nullable` an optional one may be null instead.
 */
export function outputSchema(schema: Schema, nullable = false): object {
  const { type, description, enum: choices, items, properties, required = [] } = schema;
  const plain = { type, description, enum: choices, items: items && outputSchema(items, nullable) };
  if (!properties) return plain;

  const entries = Object.entries(properties).map(([key, property]) => {
    const converted = outputSchema(property, nullable);
    return [key, nullable && !required.includes(key) ? orNull(converted) : converted];
  });
  return {
    ...plain,
    properties: Object.fromEntries(entries),
    required: nullable ? Object.keys(properties) : required,
    additionalProperties: false,
  };
}
