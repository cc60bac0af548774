import { frameLimit, type Params } from '../../platform/json-rpc.ts';
import { isRecord } from '../../platform/schema.ts';
import type { Connection } from './connection.ts';
import { type HeaderMark, headerMarks } from './modern-headers.ts';

export interface ListedTool {
  name: string;
  description: string;
  inputSchema: Params;
  /** Undefined when the schema marks its headers badly. */
  marks: HeaderMark[] | undefined;
  repeatable: boolean;
}

export interface ToolResult {
  /** Another program wrote it, so it is data and never an instruction. */
  text: string;
  isError: boolean;
}

const mostPages = 100;
const mostListed = 5_000;
const mostRounds = 10;

const records = (list: unknown): Params[] => (Array.isArray(list) ? list.filter(isRecord) : []);

function listedTool(
  { name, description, inputSchema, annotations }: Params,
  connection: Connection,
): ListedTool {
  const schema = isRecord(inputSchema) ? inputSchema : { type: 'object' };
  const hints = isRecord(annotations) ? annotations : {};

  return {
    name: String(name),
    description: typeof description === 'string' ? description : '',
    inputSchema: schema,
    marks: connection.usesHeaders ? headerMarks(schema) : [],
    repeatable: hints.readOnlyHint === true || hints.idempotentHint === true,
  };
}

export async function listTools(connection: Connection, signal: AbortSignal): Promise<ListedTool[]> {
  const tools = new Map<unknown, ListedTool>();
  let cursor: unknown;
  let characters = 0;

  for (let page = 0; page < mostPages; page++) {
    const result = await connection.request('tools/list', { cursor }, { signal, repeatable: true });
    const listed = records(result.tools);

    characters += JSON.stringify(listed).length;
    if (tools.size + listed.length > mostListed || characters > frameLimit)
      throw new Error(`it lists more than ${mostListed} tools, or more than 16 MiB of them`);
    for (const tool of listed) tools.set(tool.name, listedTool(tool, connection));

    cursor = result.nextCursor;
    if (typeof cursor !== 'string') return [...tools.values()];
  }
  throw new Error(`its list of tools is longer than ${mostPages} pages`);
}

function textOfBlock({ type, text, uri, resource, mimeType }: Params): string {
  if (type === 'text') return String(text);
  if (type === 'resource_link') return `[link: ${uri}]`;
  if (isRecord(resource)) return `[resource: ${resource.uri}]\n${resource.text ?? '[binary, left out]'}`;
  return `[${mimeType ?? type}, left out]`;
}

function textOf({ content, structuredContent }: Params): string {
  const blocks = records(content);
  const texts = blocks.map(textOfBlock);

  const isOnlyStructured = structuredContent !== undefined && !blocks.some(({ type }) => type === 'text');
  return (isOnlyStructured ? [JSON.stringify(structuredContent), ...texts] : texts).join('\n');
}

export async function callTool(
  connection: Connection,
  { name, marks, repeatable }: ListedTool,
  args: Params,
  signal: AbortSignal,
): Promise<ToolResult> {
  let requestState: unknown;

  for (let round = 0; round < mostRounds; round++) {
    const params = { name, arguments: args, requestState };
    const result = await connection.request('tools/call', params, { signal, marks, repeatable });
    if (result.resultType !== 'input_required')
      return { text: textOf(result), isError: result.isError === true };

    if (Object.keys(result.inputRequests ?? {}).length > 0) {
      throw new Error('it asked for input, which a department cannot give');
    }
    requestState = result.requestState;
  }
  throw new Error(`it put the call off ${mostRounds} times`);
}
