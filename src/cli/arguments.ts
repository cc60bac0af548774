import { parseArgs } from 'node:util';
import { flagFor } from '../platform/config.ts';
import { FoundryError, messageOf } from '../platform/errors.ts';
import { nestingLimit, nestsTooDeep, tryParseJson } from '../platform/json.ts';
import { foldName, suggest } from '../platform/nearest.ts';
import { isRecord, type Shape } from '../platform/schema.ts';
import { quoted } from '../platform/text.ts';
import type { Arguments } from '../tools/operation.ts';

function refuse(message: string, remediation: string): never {
  throw new FoundryError('VALIDATION_ERROR', message, remediation);
}

function fromJson(json: string): Arguments {
  const remediation = "Pass one JSON object, or '-' to read it from standard input.";
  let value: unknown;
  try {
    if (nestsTooDeep(json)) throw new RangeError(`it is nested more than ${nestingLimit} deep`);
    value = JSON.parse(json);
  } catch (error) {
    refuse(`--json is not JSON: ${messageOf(error)}`, remediation);
  }
  return isRecord(value) ? value : refuse('--json is not an object.', remediation);
}

/**
 * An operation's flags as raw arguments; the dispatcher converts and checks the values.
 * A list is a repeated flag or JSON, and bare words fill the required arguments in order.
 */
export function argumentsFrom(words: string[], properties: Shape, required: string[] = []): Arguments {
  const keys = Object.keys(properties);
  const keyOf = (name: string): string | undefined => keys.find((key) => foldName(key) === foldName(name));
  const isSwitch = (name: string): boolean => properties[keyOf(name) ?? '']?.type === 'boolean';

  // `--confirm false` must not read as the switch alone, which would mean true.
  const joined = words.flatMap((word, index) => {
    const takes = (flag = '', value = ''): boolean =>
      flag.startsWith('--') && isSwitch(flag) && /^(true|false)$/i.test(value);
    if (takes(words[index - 1], word)) return [];
    return takes(word, words[index + 1]) ? `${word}=${words[index + 1]}` : word;
  });

  const names = joined.flatMap((word) => word.match(/^--([^=]+)/)?.[1] ?? []);
  const types = names.map((name) => [name, { type: isSwitch(name) ? 'boolean' : 'string' }]);
  const { tokens } = parseArgs({
    args: joined,
    options: Object.fromEntries(types),
    strict: false,
    tokens: true,
  });

  const given = new Map<string, string[]>();
  let json: Arguments = {};

  for (const token of tokens) {
    if (token.kind !== 'option') continue;

    const key = token.name === 'json' ? 'json' : keyOf(token.name);
    const value = token.value ?? (isSwitch(token.name) ? 'true' : undefined);
    if (!key) refuse(`${quoted(token.rawName)} is not known.`, suggest(token.name, keys.map(flagFor)));
    if (value === undefined) {
      const remediation = `Write ${token.rawName}=VALUE if the value is also one of Foundry's own flags.`;
      refuse(`${token.rawName} needs a value.`, remediation);
    }

    if (key === 'json') json = { ...json, ...fromJson(value) };
    else given.set(key, [...(given.get(key) ?? []), value]);
  }

  const open = required.filter((key) => !given.has(key) && !(key in json));
  for (const token of tokens) {
    if (token.kind !== 'positional') continue;
    const key = open.shift() ?? refuse(`${quoted(token.value)} follows no flag.`, 'See --help.');
    given.set(key, [token.value]);
  }

  const entries = [...given].map(([key, values]) => {
    const isList = properties[key]?.type === 'array';
    if (values.length > 1 && !isList) refuse(`${flagFor(key)} is given twice.`, 'Give it once.');
    const isJson = values.length === 1 && Array.isArray(tryParseJson(values[0] ?? ''));
    return [key, isList && !isJson ? values : values[0]];
  });
  return { ...json, ...Object.fromEntries(entries) };
}
