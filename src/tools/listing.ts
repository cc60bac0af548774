import type { Schema, Shape } from '../platform/schema.ts';
import { type Operation, operationsOf, type Router, type Tool } from './operation.ts';

/** One entry of `tools/list`. */
export interface ListedTool {
  name: string;
  description: string;
  inputSchema: Schema;
  outputSchema?: Schema;
  annotations?: Record<string, boolean>;
}

const envelopeSchema = {
  type: 'object',
  properties: { success: { type: 'boolean' }, data: { type: 'object' }, error: {}, meta: { type: 'object' } },
  required: ['success', 'data', 'error', 'meta'],
} satisfies Schema;

function listedEntries(properties: Shape): [string, Schema][] {
  return Object.entries(properties).filter(([, schema]) => !schema.unlisted);
}

function argumentNames({ input }: Operation): string[] {
  return listedEntries(input.properties).map(([key]) => (input.required?.includes(key) ? key : `${key}?`));
}

function callForm(name: string, names: string[]): string {
  return names.length === 0 ? name : `${name}(${names.join(', ')})`;
}

/** For example `start(task_id, note?)`. */
export function signatureOf(operation: Operation): string {
  return callForm(operation.name, argumentNames(operation));
}

/** What many actions all take is said once. */
function actionsOf({ actions }: Router): string {
  const [first = [], ...others] = actions.map(argumentNames);
  const shared =
    others.length > 2 ? first.filter((name) => others.every((names) => names.includes(name))) : [];
  const forms = actions.map((action) =>
    callForm(
      action.name,
      argumentNames(action).filter((name) => !shared.includes(name)),
    ),
  );

  return `Actions${shared.length > 0 ? `, each with ${shared.join(', ')}` : ''}: ${forms.join('; ')}.`;
}

/** Size limits are enforced but not advertised: they are above real use, and a model pays for every word. */
function advertised(schema: Schema): Schema {
  const { maxLength, minItems, maxItems, items, properties, additionalProperties, ...rest } = schema;
  const entries = properties && listedEntries(properties).map(([key, value]) => [key, advertised(value)]);

  return {
    ...rest,
    items: items && advertised(items),
    properties: entries && Object.fromEntries(entries),
    additionalProperties: additionalProperties?.type && advertised(additionalProperties),
  };
}

/** What holds for an argument in both of two actions. */
function common(first: Schema, second: Schema): Schema {
  const agreed = <Key extends keyof Schema>(key: Key): Schema[Key] =>
    first[key] === second[key] ? first[key] : undefined;

  return {
    ...first,
    description: first.description ?? second.description,
    enum: first.enum && second.enum && [...new Set([...first.enum, ...second.enum])],
    default: agreed('default'),
    minimum: agreed('minimum'),
    maximum: agreed('maximum'),
  };
}

/** Clients reject `oneOf` at the root, so a router advertises every action's arguments in one flat object. */
function routerInput({ actions }: Router): Schema {
  const properties: Shape = { action: { type: 'string', enum: actions.map(({ name }) => name) } };

  for (const [key, schema] of actions.flatMap(({ input }) => listedEntries(input.properties))) {
    properties[key] = properties[key] ? common(properties[key], schema) : schema;
  }
  return { type: 'object', properties, required: ['action'] };
}

function annotationsOf(tool: Tool): Record<string, boolean> {
  const operations = operationsOf(tool);
  const runs = operations.some(({ effect }) => effect === 'run' || effect === 'hardware');

  return {
    readOnlyHint: operations.every(({ effect }) => effect === 'read'),
    destructiveHint: runs || operations.some(({ destructive }) => destructive),
    openWorldHint: runs,
  };
}

export function listed(tool: Tool): ListedTool {
  const routed = 'actions' in tool;

  return {
    name: tool.name,
    description: routed ? `${tool.description} ${actionsOf(tool)}` : tool.description,
    inputSchema: advertised(routed ? routerInput(tool) : tool.input),
    outputSchema: routed ? envelopeSchema : tool.output,
    annotations: annotationsOf(tool),
  };
}

/** How many characters of a tool's entry a model reads. */
export function readingCost({ name, description, inputSchema }: ListedTool): number {
  return JSON.stringify({ name, description, inputSchema }).length;
}
