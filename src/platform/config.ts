import { FoundryError } from './errors.ts';
import { editDistance, foldName } from './nearest.ts';
import type { Environment } from './programs.ts';
import { isRecord, type Schema } from './schema.ts';
import { TomlError } from './toml/cursor.ts';
import { parseToml } from './toml/parse.ts';
import { coerce, SchemaViolation, validate } from './validate.ts';

const trust = Symbol('trust');
type Setting<Value = unknown> = Schema<Value> & { [trust]?: 'user' | 'additive' };

/** A setting that a project's file may not set, because that file comes from whoever wrote the repository. */
export function userOnly<S extends Schema>(schema: S): S {
  return { ...schema, [trust]: 'user' };
}

/** A guard that every source can add to and none can take from: lists are joined, and any `true` wins. */
export function additive<S extends Schema>(schema: S): S {
  return { ...schema, [trust]: 'additive' };
}

export function trustOf(schema: Setting): Setting[typeof trust] {
  return schema[trust];
}

export type Source = 'flag' | 'environment' | 'project' | 'user';

/** What one source says, by dotted key. */
export interface Layer {
  source: Source;
  values: Map<string, unknown>;
}

/** Every setting by its dotted key. A section is an object with named properties. */
export function settingsIn(schema: Schema, prefix = ''): [string, Setting][] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, property]): [string, Setting][] =>
    property.properties ? settingsIn(property, `${prefix}${name}.`) : [[prefix + name, property]],
  );
}

export function variableFor(key: string): string {
  return `FOUNDRY_MCP_${key.replaceAll('.', '_').toUpperCase()}`;
}

function blaming<Result>(origin: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof TomlError || error instanceof SchemaViolation)) throw error;

    const place = error instanceof TomlError ? `${origin}:${error.line}` : origin;
    throw new FoundryError(
      'INVALID_SETTINGS',
      `${place}: ${error.message}`,
      'Correct the setting and retry.',
    );
  }
}

export function fileLayer(schema: Schema, source: Source, path: string, text: string): Layer {
  const values = new Map<string, unknown>();

  const collect = (section: Schema, table: unknown, prefix: string): void => {
    // Checks the section's key names alone; its values are checked one by one below.
    const names = Object.keys(section.properties ?? {}).map((name) => [name, { default: null }]);
    validate({ type: 'object', properties: Object.fromEntries(names) }, table, prefix);

    for (const [name, setting] of Object.entries<Setting>(section.properties ?? {})) {
      const key = prefix ? `${prefix}.${name}` : name;
      const value = isRecord(table) ? table[name] : undefined;
      if (value === undefined) continue;

      if (source === 'project' && setting[trust] === 'user') {
        const message = `a project's file cannot set ${key}. Set it in your own config.toml or in ${variableFor(key)}.`;
        throw new SchemaViolation('invalid', key, message);
      }
      if (setting.properties) collect(setting, value, key);
      else values.set(key, validate(setting, value, key));
    }
  };

  blaming(path, () => collect(schema, parseToml(text), ''));
  return { source, values };
}

/** A variable's or flag's text as a value: lists may be comma-separated, and switches 1 or 0. */
function fromText(setting: Schema, key: string, text: string): unknown {
  if (setting.type === 'array' && !text.startsWith('[')) {
    const items = text.split(',').map((item) => item.trim());
    return coerce(setting, items.filter(Boolean), key);
  }
  return coerce(setting, setting.type === 'boolean' && /^[01]$/.test(text) ? text === '1' : text, key);
}

export function flagLayer(schema: Schema, flags: Record<string, string>): Layer {
  const values = new Map<string, unknown>();

  for (const [key, setting] of settingsIn(schema)) {
    const text = flags[key];
    if (text === undefined) continue;

    const value = blaming(flagFor(key), () => fromText(setting, key, text));
    values.set(key, value);
  }
  return { source: 'flag', values };
}

export function environmentLayer(schema: Schema, env: Environment): Layer {
  const known = new Map(settingsIn(schema).map((entry) => [variableFor(entry[0]), entry]));
  const values = new Map<string, unknown>();

  for (const [variable, text] of Object.entries(env)) {
    if (!variable.startsWith('FOUNDRY_MCP_') || !text) continue;

    const [key, setting] = known.get(variable) ?? [];
    if (key && setting) {
      const value = blaming(variable, () => fromText(setting, key, text));
      values.set(key, value);
      continue;
    }

    // Other programs use the prefix too, so only a near miss counts as a mistake.
    const meant = [...known.keys()].find((name) => editDistance(foldName(name), foldName(variable)) <= 1);
    if (meant) {
      throw new FoundryError('INVALID_SETTINGS', `${variable} is not known.`, `Did you mean ${meant}?`);
    }
  }
  return { source: 'environment', values };
}

/** The settings that `layers`, strongest first, amount to. */
export function mergeLayers<Value>(schema: Schema<Value>, layers: Layer[], prefix = ''): Value {
  const entries = Object.entries<Setting>(schema.properties ?? {}).map(([name, setting]) => {
    if (setting.properties) return [name, mergeLayers(setting, layers, `${prefix}${name}.`)];

    const given = layers
      .map(({ values }) => values.get(prefix + name))
      .filter((value) => value !== undefined);
    if (given.length === 0) return [name, setting.default];
    if (setting.additionalProperties) return [name, Object.assign({}, ...given.reverse())];
    if (setting[trust] !== 'additive') return [name, given[0]];
    return [name, setting.type === 'array' ? given.flat() : given.includes(true)];
  });
  return Object.fromEntries(entries);
}

export function flagFor(key: string): string {
  return `--${key.replaceAll('_', '-').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
