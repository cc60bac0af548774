import type { Schema } from '../platform/schema.ts';
import { listed, readingCost } from './listing.ts';
import type { Router, Tool } from './operation.ts';
import type { Toolset } from './toolset.ts';

/* What real clients reject, cut or mangle in a tool list, and what the list may cost a model to read. */

const limits = { name: 40, description: 1_024, inputSchema: 5_000, list: 24_000, instructions: 2_000 };
const refusedKeywords = ['$schema', '$ref', '$defs', 'oneOf', 'anyOf', 'allOf', 'not'];

function schemaProblems(schema: Schema, path: string, typed: boolean): string[] {
  const problems = refusedKeywords.filter((key) => key in schema).map((key) => `${path} uses ${key}`);

  if (Array.isArray(schema.type) || (typed && !schema.type)) problems.push(`${path} needs exactly one type`);
  if (schema.type === 'array' && !schema.items) problems.push(`${path} is an array without items`);

  const children = Object.entries({
    ...schema.properties,
    '[]': schema.items,
    '*': schema.additionalProperties,
  });
  for (const [key, child] of children) {
    if (child) problems.push(...schemaProblems(child, `${path}.${key}`, typed));
  }
  return problems;
}

/** A router advertises each argument once, so its actions must agree on the argument's shape. */
function clashes({ actions }: Router): string[] {
  const shapes = new Map<string, string>([['action', 'reserved']]);
  const shapeOf = ({ type, items, properties = {} }: Schema): string =>
    JSON.stringify([type, items && shapeOf(items), Object.keys(properties)]);

  return actions.flatMap(({ name, input }) =>
    Object.entries(input.properties).flatMap(([key, schema]) => {
      if (!shapes.has(key)) shapes.set(key, shapeOf(schema));
      return shapes.get(key) === shapeOf(schema)
        ? []
        : [`${name} gives ${key} another shape than the others do`];
    }),
  );
}

function tooLong(what: keyof typeof limits, length: number): string[] {
  return length > limits[what] ? [`the ${what} has ${length} characters; the limit is ${limits[what]}`] : [];
}

function toolProblems(tool: Tool): string[] {
  const { name, description, inputSchema, outputSchema = {} } = listed(tool);

  return [
    ...(/^[a-z0-9_]+$/.test(name) ? [] : ['the name may hold only a-z, 0-9 and _']),
    ...(inputSchema.type === 'object' && outputSchema.type === 'object'
      ? []
      : ['a root schema is no object']),
    ...tooLong('name', name.length),
    ...tooLong('description', description.length),
    ...tooLong('inputSchema', JSON.stringify(inputSchema).length),
    ...schemaProblems(inputSchema, 'input', true),
    ...schemaProblems(outputSchema, 'output', false),
    ...('actions' in tool ? clashes(tool) : []),
  ].map((problem) => `${name}: ${problem}`);
}

export function clientProblems(toolsets: Toolset[]): string[] {
  const tools = toolsets.flatMap(({ tools }) => tools);
  const names = toolsets
    .flatMap(({ tools, commands = [] }) => [...tools, ...commands])
    .map(({ name }) => name);
  const cost = tools.reduce((sum, tool) => sum + readingCost(listed(tool)), 0);

  return [
    ...tools.flatMap(toolProblems),
    ...names.filter((name, index) => names.indexOf(name) !== index).map((name) => `${name}: defined twice`),
    ...tooLong('list', cost),
    ...tooLong('instructions', toolsets.map(({ instructions }) => instructions).join('\n').length),
  ];
}
