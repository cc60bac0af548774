import { isRecord, type Schema } from '../../src/platform/schema.ts';
import { seeded } from './random.ts';

/** None is an address, so nothing that is given one of them has anywhere to connect to. */
const awkwardTexts = [
  ...['', ' ', '\n', 'null', '0', '-1', '--help', '.', '..', '../outside', 'a/b/', '*', '(', '[a', '\\', '%'],
  ...['__proto__', 'constructor', 'toString', 'a\0b', 'a\r\nb', '\ud83d', 'déjà vu 日本語 🙂', '$&', '{{x}}'],
  ...[
    '\'"`',
    ':(',
    'a:b',
    'a=b',
    'HEAD',
    '2026-02-30',
    '9'.repeat(30),
    'x'.repeat(300),
    'word '.repeat(9_000),
  ],
];
const awkwardNumbers = [0, 1, 2, -1, 0.5, 1_000, 2 ** 31, Number.MAX_SAFE_INTEGER, 1e308];
export const strangers = [
  null,
  true,
  7,
  'seven',
  '[]',
  '{}',
  [],
  [null],
  [[]],
  {},
  { action: {} },
  { toString: 1 },
];

/** Makes arguments from a schema. It reuses the values that it has seen, so that ids often name something. */
export class ArgumentGenerator {
  private readonly random;
  private readonly seen = new Map<string, unknown[]>();

  constructor(seed: number) {
    this.random = seeded(seed);
  }

  learn(value: unknown, name = '') {
    if (Array.isArray(value)) for (const item of value) this.learn(item, name);
    else if (isRecord(value)) for (const [key, item] of Object.entries(value)) this.learn(item, key);
    else if (typeof value === 'string' && !value.includes('://')) {
      const key = name.replace(/^next_/, '');
      this.seen.set(key, [...new Set([...(this.seen.get(key) ?? []), value])]);
    }
  }

  /** Mostly valid arguments, often an example with a part changed, and one time in four slightly wrong. */
  next(schema: Schema, examples: object[]) {
    const { below, pick } = this.random;
    const made = this.valid(schema, '');
    const changed = pick(Object.keys(made));
    const args = below(2) ? made : { ...pick(examples), ...(changed && { [changed]: made[changed] }) };

    return below(4) ? args : this.spoiled(args);
  }

  private valid(schema: Schema, name: string) {
    const { below, pick, some } = this.random;
    const { minimum = -Infinity, maximum = Infinity, minItems = 0, maxItems = Infinity } = schema;

    switch (schema.type) {
      case 'string':
        return schema.enum ? pick(schema.enum) : this.text(name).slice(0, schema.maxLength);
      case 'boolean':
        return below(2) === 0;
      case 'integer':
      case 'number': {
        const value = Math.min(maximum, Math.max(minimum, pick(awkwardNumbers)));
        return schema.type === 'integer' ? Math.ceil(value) : value;
      }
      case 'array': {
        const length = Math.min(maxItems, minItems + below(3));
        return Array.from({ length }, () => this.valid(schema.items, name));
      }
      case 'object': {
        const { additionalProperties: values, properties, required = [] } = schema;
        if (values) return Object.fromEntries(some(2, () => [this.text(name), this.valid(values, name)]));

        const given = Object.entries(properties).filter(([key]) => required.includes(key) || below(3) === 0);
        return Object.fromEntries(given.map(([key, property]) => [key, this.valid(property, key)]));
      }
      default:
        return pick(strangers);
    }
  }

  private text(name: string): string {
    const { below, pick } = this.random;
    const known = this.seen.get(name) ?? pick([...this.seen.values()]);
    return pick(known && below(3) ? known : awkwardTexts);
  }

  /** A copy with one part missing, misspelt, sent as JSON text, or of another type. */
  private spoiled(args: object) {
    const { below, pick } = this.random;
    const key = pick(Object.keys(args)) ?? 'extra';
    const { [key]: value, ...rest } = args as any;
    const withValue = (item) => Object.assign(Array.isArray(args) ? [...args] : { ...args }, { [key]: item });

    if (value && typeof value === 'object' && below(2)) return withValue(this.spoiled(value));
    return pick([
      rest,
      { ...rest, [`${key}s`]: value },
      withValue(JSON.stringify(value)),
      withValue([value]),
      withValue(pick(strangers)),
      withValue(pick(awkwardNumbers)),
    ]);
  }
}
