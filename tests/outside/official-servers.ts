import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { InMemoryEventStore } from '@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js';
import { McpServer as LegacyServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { EmptyResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler, McpServer as ModernServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const saying = (text) => ({ content: [{ type: 'text', text }] });

function withTools(Server, waits, era = 'legacy') {
  const server = new Server({ name: 'official', version: '1' });
  const add = (name, shape, run) =>
    server.registerTool(name, { description: name, inputSchema: z.object(shape) }, run);

  add('echo', { text: z.string().meta({ 'x-mcp-header': 'Text' }) }, ({ text }) => saying(`${era} ${text}`));
  add('waits', {}, () => saying(waits.join()));
  add('wait', {}, (_, context) => {
    waits.push('began');
    (context.mcpReq ?? context).signal.addEventListener('abort', () => waits.push('cancelled'));
    return new Promise(() => {});
  });
  add('ping_back', {}, async (_, { sendRequest }) => {
    await sendRequest({ method: 'ping' }, EmptyResultSchema);
    return saying('answered');
  });
  add('hang_up', {}, (_, { closeSSEStream }) => {
    closeSSEStream();
    return saying('resumed');
  });
  return server;
}

function modernFactory() {
  const waits = [];
  return ({ era }) => withTools(ModernServer, waits, era);
}

/** Version 1 of the SDK over HTTP. `sessions` is the server's own record of them. */
export function legacyHandler({ json = false, sessions = new Map() } = {}) {
  const waits = [];

  return async (request, response) => {
    const session = request.headers['mcp-session-id'];
    if (sessions.has(session)) return sessions.get(session).handleRequest(request, response);
    if (session) return response.writeHead(404).end();

    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      enableJsonResponse: json,
      eventStore: json ? undefined : new OrderedEvents(),
      retryInterval: 20,
      onsessioninitialized: (id) => sessions.set(id, transport),
      onsessionclosed: (id) => sessions.delete(id),
    });
    await withTools(LegacyServer, waits).connect(transport);
    await transport.handleRequest(request, response);
  };
}

/** The example store orders events of one millisecond at random. */
class OrderedEvents extends InMemoryEventStore {
  count = 1_000;

  generateEventId(stream) {
    return `${stream}_${this.count++}`;
  }
}

/** Version 2 of the SDK over HTTP. */
export function modernHandler(options) {
  const handler = createMcpHandler(modernFactory(), options);

  return async (request, response) => {
    const closed = new AbortController();
    response.on('close', () => closed.abort());

    const { method, headers } = request;
    const asked = { method, headers, body: await buffer(request), signal: closed.signal };
    const answer = await handler.fetch(new Request(`http://${headers.host}${request.url}`, asked));

    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    await pipeline(Readable.from(answer.body ?? []), response).catch(() => {});
  };
}

if (process.argv[2] === 'legacy') await withTools(LegacyServer, []).connect(new StdioServerTransport());
if (process.argv[2] === 'modern') serveStdio(modernFactory(), { legacy: 'reject' });
