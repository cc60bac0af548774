// `provider execute` as it would be built on the official MCP and OpenAI SDKs.
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import OpenAI from 'openai';
import { z } from 'zod';

const [baseURL, apiKey] = process.argv.slice(2);
const client = new OpenAI({ baseURL, apiKey });
const server = new McpServer({ name: 'peer', version: '1' });

server.registerTool('execute', { inputSchema: z.object({ prompt: z.string() }) }, async ({ prompt }) => {
  const stream = client.chat.completions.stream({
    model: 'any',
    messages: [{ role: 'user', content: prompt }],
  });
  return { content: [{ type: 'text', text: await stream.finalContent() }] };
});

await server.connect(new StdioServerTransport());
