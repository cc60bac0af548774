import type { Params } from '../../platform/json-rpc.ts';
import { isRecord } from '../../platform/schema.ts';

/** An argument that a tool wants repeated in a header, so that a gateway can route by it. */
export interface HeaderMark {
  header: string;
  path: string[];
}

const markKey = 'x-mcp-header';
const headerName = /^[\w!#$%&'*+.^`|~-]+$/;
const markableTypes: unknown[] = ['string', 'integer', 'boolean'];

function marksUnder(schema: unknown, path: string[]): (HeaderMark | undefined)[] {
  if (!isRecord(schema)) return [];

  const { [markKey]: header, type, properties } = schema;
  const nested = Object.entries(isRecord(properties) ? properties : {}).flatMap(([name, property]) =>
    marksUnder(property, [...path, name]),
  );
  if (header === undefined) return nested;

  const isSound = typeof header === 'string' && headerName.test(header) && markableTypes.includes(type);
  return [isSound ? { header, path } : undefined, ...nested];
}

/** The marks of an input schema, or undefined when one breaks the rules and the tool must not be used. */
export function headerMarks(schema: Params): HeaderMark[] | undefined {
  const sound = marksUnder(schema, []).filter((mark) => mark !== undefined);
  const distinct = new Set(sound.map(({ header }) => header.toLowerCase()));

  // Counted on the text, to notice marks under `items`, `anyOf` and the like, where none may stand.
  const written = JSON.stringify(schema).split(`"${markKey}":`).length - 1;
  return distinct.size === written ? sound : undefined;
}

function encoded(value: string): string {
  const isPlain = /^[ -~]+$/.test(value) && value === value.trim() && !/^=\?base64\?.*\?=$/.test(value);
  return isPlain ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

export function modernHeaders(method: string, params: Params, marks: HeaderMark[]): Record<string, string> {
  const headers: Record<string, string> = { 'mcp-method': method };
  if (typeof params.name === 'string') headers['mcp-name'] = encoded(params.name);

  for (const { header, path } of marks) {
    const value = path.reduce((part, name) => (isRecord(part) ? part[name] : undefined), params.arguments);
    if (value !== undefined && value !== null) headers[`mcp-param-${header}`] = encoded(String(value));
  }
  return headers;
}
