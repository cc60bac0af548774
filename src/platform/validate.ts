import { tryParseJson } from './json.ts';
import { suggest } from './nearest.ts';
import { isOptional, isRecord, isVerbatim, type Schema } from './schema.ts';
import { quoted } from './text.ts';

export class SchemaViolation extends Error {
  constructor(
    readonly kind: 'missing' | 'unknown' | 'invalid',
    readonly path: string,
    message: string,
  ) {
    super(message);
  }
}

/** Checks a value as it is, and returns it with its defaults filled in. */
export function validate<Value>(schema: Schema<Value>, value: unknown, path = ''): Value {
  return walk(schema, value, path, false) as Value;
}

/** Like `validate`, for values as clients and command lines send them: often as text, with null for unset. */
export function coerce<Value>(schema: Schema<Value>, value: unknown, path = ''): Value {
  return walk(schema, value, path, true) as Value;
}

const typeChecks = {
  string: { name: 'a string', test: (value: unknown) => typeof value === 'string' },
  integer: { name: 'an integer', test: Number.isSafeInteger },
  number: { name: 'a number', test: Number.isFinite },
  boolean: { name: 'true or false', test: (value: unknown) => typeof value === 'boolean' },
  array: { name: 'an array', test: Array.isArray },
  object: { name: 'an object', test: isRecord },
};

function walk(schema: Schema, given: unknown, path: string, lenient: boolean): unknown {
  if (!schema.type) return given;

  const value = lenient ? converted(schema, given) : given;
  const { name, test } = typeChecks[schema.type];
  const problem = test(value) ? brokenLimit(schema, value) : `must be ${name}, not ${quoted(given)}.`;
  if (problem) throw new SchemaViolation('invalid', path, `${path || 'The value'} ${problem}`);

  if (Array.isArray(value)) {
    return value.map((item, index) => walk(schema.items ?? {}, item, `${path}[${index}]`, lenient));
  }
  return isRecord(value) ? walkObject(schema, value, path && `${path}.`, lenient) : value;
}

function walkObject(
  schema: Schema,
  value: Record<string, unknown>,
  prefix: string,
  lenient: boolean,
): unknown {
  const { properties = {}, additionalProperties } = schema;
  if (additionalProperties) {
    const entries = Object.entries(value);
    return Object.fromEntries(
      entries.map(([key, item]) => [key, walk(additionalProperties, item, prefix + key, lenient)]),
    );
  }

  for (const key of Object.keys(value)) {
    if (Object.hasOwn(properties, key) || isUnset({ [isOptional]: true }, value[key], lenient)) continue;
    const message = `${quoted(prefix + key)} is not known. ${suggest(key, Object.keys(properties))}`;
    throw new SchemaViolation('unknown', prefix + key, message);
  }

  const result: Record<string, unknown> = {};
  for (const [key, property] of Object.entries(properties)) {
    if (!isUnset(property, value[key], lenient)) {
      result[key] = walk(property, value[key], prefix + key, lenient);
    } else if (property.default !== undefined) {
      result[key] = property.default;
    } else if (!property[isOptional]) {
      const hint = property.description ? ` (${property.description})` : '';
      throw new SchemaViolation('missing', prefix + key, `${prefix + key} is required${hint}.`);
    }
  }
  return result;
}

function isUnset(schema: Schema, value: unknown, lenient: boolean): boolean {
  if (value === undefined) return true;
  if (!lenient) return false;

  const mayBeUnset = schema[isOptional] || schema.default !== undefined;
  return value === null || (mayBeUnset && (value === '' || (value === 'null' && !schema[isVerbatim])));
}

function converted({ type, enum: choices }: Schema, value: unknown): unknown {
  if (type === 'string') {
    if (typeof value === 'number' || typeof value === 'boolean') return String(value);
    if (!choices || typeof value !== 'string') return value;

    const spelt = (word: string): string => word.toLowerCase().replaceAll('_', '-');
    return (
      choices.find((choice) => choice.length === value.length && spelt(choice) === spelt(value)) ?? value
    );
  }
  if (typeof value !== 'string') return value;

  return tryParseJson(type === 'boolean' ? value.toLowerCase() : value) ?? value;
}

function brokenLimit(schema: Schema, value: unknown): string | undefined {
  const { minimum = -Infinity, maximum = Infinity, maxLength = Infinity } = schema;
  const { minItems = 0, maxItems = Infinity } = schema;

  if (typeof value === 'number') {
    if (value < minimum) return `must be at least ${minimum}, not ${value}.`;
    if (value > maximum) return `must be at most ${maximum}, not ${value}.`;
  } else if (typeof value === 'string') {
    if (value.length > maxLength) return `has ${value.length} characters; the limit is ${maxLength}.`;
    if (schema.enum && !schema.enum.includes(value)) {
      return `cannot be ${quoted(value)}. ${suggest(value, schema.enum)}`;
    }
  } else if (Array.isArray(value)) {
    if (value.length < minItems) return `has ${value.length} items; it needs at least ${minItems}.`;
    if (value.length > maxItems) return `has ${value.length} items; the limit is ${maxItems}.`;
  }
  return undefined;
}
