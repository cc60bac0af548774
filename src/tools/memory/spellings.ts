import { tryParseJson } from '../../platform/json.ts';
import { foldName } from '../../platform/nearest.ts';
import { isRecord, type Schema } from '../../platform/schema.ts';
import type { Arguments, Operation } from '../operation.ts';

/** Where a schema lacks these, they are DevFlow's bookkeeping, or came back with a record that was read. */
const ignoredKeys = new Set(
  `id version createdAt updatedAt validFrom validTo changedBy embedding strength confidence metadata found
  random_string`
    .split(/\s+/)
    .map(foldName),
);

/** Some clients send a list or an object as JSON text. */
export function unquoted(value: unknown): unknown {
  return typeof value === 'string' ? (tryParseJson(value) ?? value) : value;
}

function respelt({ type, items, properties }: Schema, given: unknown): unknown {
  const value = type === 'array' || type === 'object' ? unquoted(given) : given;
  if (Array.isArray(value) && items) return value.map((item) => respelt(items, item));
  if (!isRecord(value) || !properties) return given;

  const entries = Object.entries(value).flatMap(([key, item]) => {
    const known = Object.hasOwn(properties, key)
      ? key
      : Object.keys(properties).find((name) => foldName(name) === foldName(key));
    if (known) return [[known, respelt(properties[known] ?? {}, item)]];

    const isTag = key === 'type' && (item === 'entity' || item === 'relation');
    return isTag || ignoredKeys.has(foldName(key)) ? [] : [[key, item]];
  });
  return Object.fromEntries(entries);
}

/** The operation, taking each argument in camel or snake case, and without the keys that it has no use for. */
export function inEitherSpelling(tool: Operation): Operation {
  return { ...tool, adapt: (raw) => respelt(tool.input, tool.adapt?.(raw) ?? raw) as Arguments };
}
