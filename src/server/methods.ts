import { product } from '../core/product.ts';
import { RpcError, rpcCodes } from '../platform/json-rpc.ts';
import { metaKey, modernRevisions } from '../platform/mcp-revisions.ts';
import type { ToolsetOutline } from '../tools/outline.ts';
import { ServedTools } from '../tools/selection.ts';
import { servedOutlines } from '../tools/served-outlines.ts';
import { legacyPeer } from './eras.ts';
import type { Exchange } from './exchange.ts';

/** A handler returns undefined to leave its request open until the client cancels it. */
type Handler = (exchange: Exchange) => Promise<object> | object | undefined;

interface Method {
  handle: Handler;
  /** The only era that has the method. */
  era?: 'legacy' | 'modern';
  cacheable?: true;
}

function served({ connection }: Exchange): ToolsetOutline[] {
  return servedOutlines(connection.project.use(ServedTools).listedSelection);
}

function introduction(exchange: Exchange, revision: string): object {
  const completions = revision >= '2025-03-26' ? {} : undefined;
  const instructions = served(exchange).flatMap((toolset) => toolset.instructions ?? []);
  if (exchange.connection.project.use(ServedTools).listedSelection.read_only) {
    instructions.unshift('This server is read-only: the tools below that write or run are left out.');
  }

  return {
    capabilities: { tools: {}, resources: {}, prompts: {}, completions },
    instructions: instructions.join('\n'),
  };
}

function initialize(exchange: Exchange): object {
  const session = legacyPeer(exchange.params);
  exchange.connection.session = session;
  return {
    protocolVersion: session.revision,
    serverInfo: product,
    ...introduction(exchange, session.revision),
  };
}

function discover(exchange: Exchange): object {
  return { supportedVersions: modernRevisions, ...introduction(exchange, exchange.peer.revision) };
}

/** One page, because some clients never ask for a second. */
function listTools(exchange: Exchange): object {
  if (exchange.params.cursor) throw new RpcError(rpcCodes.invalidParams, 'The tool list has only one page.');

  const { revision } = exchange.peer;
  const entries = served(exchange).flatMap(({ tools }) => tools);
  const tools = entries.map(({ name, description, inputSchema, outputSchema, annotations }) => ({
    name,
    description,
    inputSchema,
    outputSchema: revision >= '2025-06-18' ? outputSchema : undefined,
    annotations: revision >= '2025-03-26' ? annotations : undefined,
  }));
  return { tools };
}

/** No change notifications are offered, so the honoured filter is empty. */
function listen({ connection, id }: Exchange): undefined {
  const params = { notifications: {}, _meta: { [metaKey('subscriptionId')]: id } };
  connection.channel.send({ method: 'notifications/subscriptions/acknowledged', params });
}

/** A handler whose code is loaded by its first request. */
function lazily<Module>(load: () => Promise<Module>, pick: (module: Module) => Handler): Handler {
  let handle: Handler | undefined;

  const firstCall = async (exchange: Exchange): Promise<object> => {
    handle = pick(await load());
    return (await handle(exchange)) ?? {};
  };
  return (exchange) => (handle ?? firstCall)(exchange);
}

const tools = () => import('./call-tool.ts');
const resources = () => import('./resources.ts');
const prompts = () => import('./prompts.ts');
const completion = () => import('./completion.ts');

export const methods = new Map<string, Method>([
  ['initialize', { handle: initialize, era: 'legacy' }],
  ['ping', { handle: () => ({}), era: 'legacy' }],
  ['server/discover', { handle: discover, era: 'modern', cacheable: true }],
  ['subscriptions/listen', { handle: listen, era: 'modern' }],
  ['tools/list', { handle: listTools, cacheable: true }],
  ['tools/call', { handle: lazily(tools, (module) => module.callTool) }],
  ['resources/list', { handle: lazily(resources, (module) => module.listResources), cacheable: true }],
  [
    'resources/templates/list',
    { handle: lazily(resources, (module) => module.listTemplates), cacheable: true },
  ],
  ['resources/read', { handle: lazily(resources, (module) => module.readResource), cacheable: true }],
  ['prompts/list', { handle: lazily(prompts, (module) => module.listPrompts), cacheable: true }],
  ['prompts/get', { handle: lazily(prompts, (module) => module.getPrompt) }],
  ['completion/complete', { handle: lazily(completion, (module) => module.complete) }],
]);
