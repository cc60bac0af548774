/** Schemas are plain JSON Schema. What clients need not see is kept under symbols, which JSON drops. */

declare const inferred: unique symbol;
export const isOptional = Symbol('optional');
export const isVerbatim = Symbol('verbatim');

export interface Schema<Value = unknown> {
  readonly [inferred]?: Value;
  readonly [isOptional]?: true;
  readonly [isVerbatim]?: true;
  type?: 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object';
  description?: string;
  /** Accepted and documented, but left out of the tool list. */
  unlisted?: true;
  enum?: readonly string[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  items?: Schema;
  properties?: Shape;
  required?: string[];
  /** Absent means closed: a key that `properties` lacks is an error. */
  additionalProperties?: Schema;
}

export type Shape = Record<string, Schema>;
export type Infer<S> = S extends Schema<infer Value> ? Value : never;

type Optional<Value> = Schema<Value> & { readonly [isOptional]: true };
type OptionalKeys<S extends Shape> = { [K in keyof S]: S[K] extends Optional<unknown> ? K : never }[keyof S];
type Flat<T> = { [K in keyof T]: T[K] };

export type InferShape<S extends Shape> = Flat<
  { [K in Exclude<keyof S, OptionalKeys<S>>]: Infer<S[K]> } & { [K in OptionalKeys<S>]?: Infer<S[K]> }
>;

export interface ObjectSchema<Value = Record<string, unknown>> extends Schema<Value> {
  properties: Shape;
}

type Range = Pick<Schema, 'minimum' | 'maximum'>;

/** A name, id or path. When it is optional, "" and "null" mean unset, as some clients send them. */
export function string(description?: string, limits?: Pick<Schema, 'maxLength'>): Schema<string> {
  return { type: 'string', description, ...limits };
}

/** Free text, in which the word "null" is a value like any other. */
export function text(description?: string, limits?: Pick<Schema, 'maxLength'>): Schema<string> {
  return { ...string(description, limits), [isVerbatim]: true };
}

export function choice<const Value extends string>(
  values: readonly Value[],
  description?: string,
): Schema<Value> {
  return { type: 'string', enum: values, description };
}

export function integer(description?: string, range?: Range): Schema<number> {
  return { type: 'integer', description, ...range };
}

export function number(description?: string, range?: Range): Schema<number> {
  return { type: 'number', description, ...range };
}

export function boolean(description?: string): Schema<boolean> {
  return { type: 'boolean', description };
}

export function array<Item>(
  items: Schema<Item>,
  description?: string,
  limits?: Pick<Schema, 'minItems' | 'maxItems'>,
): Schema<Item[]> {
  return { type: 'array', items, description, ...limits };
}

export function object<S extends Shape>(properties: S, description?: string): ObjectSchema<InferShape<S>> {
  const required = Object.entries(properties)
    .filter(([, schema]) => !schema[isOptional] && schema.default === undefined)
    .map(([name]) => name);

  return { type: 'object', description, properties, required: required.length > 0 ? required : undefined };
}

/** An object with keys of the caller's choosing. */
export function record<Value>(values: Schema<Value>, description?: string): Schema<Record<string, Value>> {
  return { type: 'object', description, additionalProperties: values };
}

/** Any JSON value. In an input schema it is allowed only as the values of a `record`. */
export function anything(description?: string): Schema<unknown> {
  return { description };
}

export function optional<Value>(schema: Schema<Value>): Optional<Value> {
  return { ...schema, [isOptional]: true };
}

/** An optional argument too rarely needed to be worth its place in every model's context. */
export function unlisted<Value>(schema: Schema<Value>): Optional<Value> {
  return { ...optional(schema), unlisted: true };
}

/** Optional for the caller, and always present for the handler. */
export function withDefault<Value>(schema: Schema<Value>, value: NoInfer<Value>): Schema<Value> {
  return { ...schema, default: value };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
