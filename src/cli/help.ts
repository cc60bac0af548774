import { product } from '../core/product.ts';
import { settingFlags, settingsSchema } from '../core/settings.ts';
import { flagFor } from '../platform/config.ts';
import type { Schema } from '../platform/schema.ts';
import type { Operation, Router } from '../tools/operation.ts';
import type { ToolsetOutline } from '../tools/outline.ts';

function columns(rows: [string, string][]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`.trimEnd());
}

function flagRow(key: string, schema: Schema, required = false): [string, string] {
  const placeholder =
    schema.enum?.join('|') ?? (schema.type === 'object' ? 'JSON' : schema.type?.toUpperCase());
  const notes = [
    required && '(required)',
    schema.description,
    schema.default !== undefined && `(default ${JSON.stringify(schema.default)})`,
  ];
  const flag = schema.type === 'boolean' ? flagFor(key) : `${flagFor(key)} ${placeholder}`;
  return [flag, notes.filter(Boolean).join(' ')];
}

function firstSentence(description: string): string {
  return description.split(/(?<=\.) /)[0] ?? '';
}

export function generalHelp(toolsets: ToolsetOutline[]): string {
  const settings = Object.keys(settingFlags).map((key) => flagRow(key, settingsSchema.properties[key] ?? {}));

  return [
    `Usage: ${product.name} [OPTIONS]                             serve MCP on stdio`,
    `       ${product.name} [OPTIONS] TOOL [ACTION] [--FLAG ...]  run one tool`,
    `       ${product.name} [OPTIONS] ui [--port N]               serve the War Room to a browser`,
    ...toolsets.flatMap(({ name, tools, commands }) => [
      `\n${name}:`,
      ...columns([...tools, ...commands].map((tool) => [tool.name, firstSentence(tool.description)])),
    ]),
    '\nOptions:',
    ...columns([
      ...settings,
      ['--json JSON', "A tool's arguments as one object; - reads it from standard input."],
      ['--self-test', 'Check every schema against its handler.'],
      ['--version', 'Print the version.'],
      ['--help', 'Print this, or the help of the tool before it.'],
    ]),
  ].join('\n');
}

export function routerHelp({ name, description, actions }: Router): string {
  return [
    `Usage: ${product.name} ${name} ACTION [--FLAG ...]\n`,
    description,
    '\nActions:',
    ...columns(actions.map((action) => [action.name, firstSentence(action.description)])),
  ].join('\n');
}

export function operationHelp(
  command: string,
  { description, input, examples }: Pick<Operation, 'description' | 'input' | 'examples'>,
): string {
  const rows = Object.entries(input.properties).map(([key, schema]) =>
    flagRow(key, schema, input.required?.includes(key)),
  );

  return [
    `Usage: ${product.name} ${command}${rows.length > 0 ? ' [--FLAG ...]' : ''}\n`,
    description,
    ...(rows.length > 0 ? ['\nFlags:', ...columns(rows), '\nExamples, for --json:'] : []),
    ...(rows.length > 0 ? examples.map((example) => `  ${JSON.stringify(example)}`) : []),
  ].join('\n');
}
