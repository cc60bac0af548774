import { messageOf } from '../../platform/errors.ts';
import type { Params } from '../../platform/json-rpc.ts';
import { maskText } from '../../platform/secrets.ts';
import { clip, quoted } from '../../platform/text.ts';
import { timeLimit } from '../../platform/time-limit.ts';
import type { Project } from '../project.ts';
import { withoutCredentials } from '../secrets.ts';
import { Connection } from './connection.ts';
import { grantsTo } from './grants.ts';
import { type Server, serverFrom } from './servers.ts';
import { callTool, type ListedTool, listTools, type ToolResult } from './tools.ts';

export interface ExternalTool {
  /** `SERVER/TOOL`. */
  name: string;
  description: string;
  inputSchema: Params;
  /** A failure of any kind is a result with `isError`. It throws only when cancelled. */
  call(args: Params, signal?: AbortSignal): Promise<ToolResult>;
}

export interface GrantedTools {
  tools: ExternalTool[];
  /** Why a granted tool is missing, such as a server that is down. */
  problems: string[];
  /** Stops the servers. It must be called. */
  close(): Promise<void>;
}

const limits = {
  tools: 64,
  description: 1_000,
  schema: 10_000,
  arguments: 100_000,
  result: 20_000,
  problem: 1_000,
};

interface Link {
  project: Project;
  server: Server;
  connection: Connection;
  signal: AbortSignal;
}

/** Far more is masked than is kept, or a cut could leave half a key that no longer looks like one. */
function masked({ project, server }: Link, text: string): string {
  return withoutCredentials(project, maskText(clip(text, 1_000_000), server.secrets));
}

/** Runs `work` within the timeout. Returns why it failed, in place of its result. */
async function attempt<Result>(
  link: Link,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | string> {
  const { timeout } = link.project.settings.external;
  const late = timeLimit(timeout * 1_000);

  try {
    return await work(AbortSignal.any([link.signal, late]));
  } catch (error) {
    const reason = late.aborted ? `it did not answer within ${timeout} s` : messageOf(error);
    return clip(masked(link, `The server ${link.server.name} failed: ${reason}`), limits.problem);
  }
}

function externalTool(link: Link, tool: ListedTool): ExternalTool {
  const call = async (args: Params, own?: AbortSignal): Promise<ToolResult> => {
    const signal = own ? AbortSignal.any([link.signal, own]) : link.signal;
    const result =
      JSON.stringify(args).length > limits.arguments
        ? `The arguments are longer than ${limits.arguments} characters.`
        : await attempt({ ...link, signal }, (bounded) => callTool(link.connection, tool, args, bounded));

    signal.throwIfAborted();
    if (typeof result === 'string') return { text: result, isError: true };
    return { ...result, text: clip(masked(link, result.text), limits.result) };
  };

  const description = clip(masked(link, tool.description), limits.description);
  return { name: `${link.server.name}/${tool.name}`, description, inputSchema: tool.inputSchema, call };
}

function faultOf(tool: ListedTool | undefined): string | undefined {
  if (!tool) return 'the server has no such tool';
  if (!/^[\w./-]{1,128}$/.test(tool.name)) return 'its name is not a valid one';
  if (!tool.marks) return 'its schema misuses x-mcp-header';

  const isLong = JSON.stringify(tool.inputSchema).length > limits.schema;
  return isLong ? `its schema is longer than ${limits.schema} characters` : undefined;
}

/** Each granted tool of one server, or the reason that it is missing. */
async function offered(link: Link, granted: string[]): Promise<(ExternalTool | string)[]> {
  const listed = await attempt(link, async (signal) => {
    await link.connection.open(signal);
    return listTools(link.connection, signal);
  });
  if (typeof listed === 'string') return [listed];

  const byName = new Map(listed.map((tool) => [tool.name, tool]));
  const names = new Set(granted.flatMap((name) => (name === '*' ? [...byName.keys()] : [name])));

  return [...names].map((name) => {
    const tool = byName.get(name);
    const fault = faultOf(tool);
    return tool && !fault
      ? externalTool(link, tool)
      : `${quoted(`${link.server.name}/${name}`)} is left out: ${fault}.`;
  });
}

/** The tools that the user granted `department`. Only the servers that they belong to are started. */
export async function grantedTools(
  project: Project,
  department: string,
  signal: AbortSignal = new AbortController().signal,
): Promise<GrantedTools> {
  const links = grantsTo(department, project.settings.external)
    .map(({ server, settings, tools }) => ({ server: serverFrom(server, settings, project.env), tools }))
    .map((grant) => ({ ...grant, project, signal, connection: new Connection(grant.server.makeTransport) }));

  const close = async (): Promise<void> => {
    await Promise.all(links.map(({ connection }) => connection.close()));
  };

  try {
    const found = (await Promise.all(links.map((link) => offered(link, link.tools)))).flat();
    signal.throwIfAborted();

    const tools = found.filter((item) => typeof item !== 'string');
    const problems = found.filter((item) => typeof item === 'string').slice(0, limits.tools);
    if (tools.length > limits.tools)
      problems.push(`Only the first ${limits.tools} of ${tools.length} tools are offered.`);

    return { tools: tools.slice(0, limits.tools), problems, close };
  } catch (error) {
    await close();
    throw error;
  }
}
