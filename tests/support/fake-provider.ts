import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type FakeAnswer, formats } from './vendor-formats.ts';

export interface FakeReply extends FakeAnswer {
  /** An answer that is this value as JSON text. */
  json?: unknown;
  /** With `body` and `headers`, a plain response in place of a stream. */
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  /** Rewrites the stream's events, to cut it short or to break it. */
  edit?: (events: any[]) => unknown[];
  /** After the events: `reset` drops the connection, and `hang` leaves it open. */
  end?: 'reset' | 'hang';
}

export interface Received {
  format: keyof typeof formats | 'embeddings' | 'models';
  method: string;
  url: string;
  headers: Record<string, any>;
  raw: string;
  body: any;
  model?: string;
  /** Set once the connection is gone. */
  closed?: true;
}

type Script = string | FakeReply | ((request: Received) => Script | Promise<Script>);

export const fakeKey = 'fake-key-4f9a7c21d8e3';

function formatOf(url: string): Received['format'] {
  if (/embeddings|batchEmbedContents/.test(url)) return 'embeddings';
  if (url.includes('GenerateContent')) return 'gemini';
  if (url.includes('/messages')) return 'anthropic';
  if (url.includes('/responses')) return 'responses';
  return url.includes('/chat/completions') ? 'chat' : 'models';
}

/** A loopback server that speaks every vendor's format, chosen by the path of each request. */
export class FakeProvider {
  readonly requests: Received[] = [];
  url = '';
  /** Answers once the queue is empty. */
  otherwise?: Script;
  vectorOf = (input: string): number[] => [input.length, 1];

  private readonly queue: Script[] = [];
  private readonly server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const raw = await text(request).catch(() => '');
    const body = raw ? JSON.parse(raw) : undefined;
    const model = body?.model ?? url.match(/models\/([^:]+):/)?.[1];
    const received: Received = { format: formatOf(url), method, url, headers, raw, body, model };

    this.requests.push(received);
    response.on('close', () => Object.assign(received, { closed: true }));

    let script = this.queue.shift() ?? this.otherwise ?? 'Hello.';
    while (typeof script === 'function') script = await script(received);
    this.respond(response, received, typeof script === 'string' ? { text: script } : script);
  });

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  /** Queues what the next requests get, one each. */
  reply(...scripts: Script[]) {
    this.queue.push(...scripts);
    return this;
  }

  /** The variables with which a user configures these providers, in this order, at this server. */
  env(...ids: string[]) {
    const entries = ids.flatMap((choice) => {
      const prefix = `FOUNDRY_MCP_LLM_${choice.split(':')[0].toUpperCase()}`;
      return [
        [`${prefix}_BASE_URL`, this.url],
        [`${prefix}_API_KEY`, fakeKey],
      ];
    });
    return { ...Object.fromEntries(entries), FOUNDRY_MCP_LLM_PROVIDERS: ids.join(',') };
  }

  async stop() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }

  private usualBody({ format, body }: Received) {
    if (format === 'models') return { object: 'list', data: [], models: [] };
    if (body.requests) {
      return {
        embeddings: body.requests.map(({ content }) => ({ values: this.vectorOf(content.parts[0].text) })),
      };
    }

    const data = body.input.map((input, index) => ({
      object: 'embedding',
      index,
      embedding: this.vectorOf(input),
    }));
    return { object: 'list', data: data.reverse(), usage: { prompt_tokens: data.length } };
  }

  private respond(response: ServerResponse, received: Received, reply: FakeReply) {
    const { json, status, headers, edit = (events) => events, end } = reply;
    const format = formats[received.format];

    if (status || !format) {
      const { body = status ? '' : this.usualBody(received) } = reply;
      response.writeHead(status ?? 200, { 'content-type': 'application/json', ...headers });
      return response.end(typeof body === 'string' ? body : JSON.stringify(body));
    }

    const answer = json === undefined ? reply : { ...reply, text: JSON.stringify(json) };
    const frames = edit(format(answer, received.model)).map((event: any) => {
      const data = typeof event === 'string' ? event : JSON.stringify(event);
      return `${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`;
    });

    response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
    if (end) response.write(frames.join(''), () => end === 'reset' && response.destroy());
    else response.end(frames.join(''));
  }
}

/** A fake provider that stops when the test ends. */
export async function fakeProvider(t) {
  const fake = await new FakeProvider().start();
  t.after(() => fake.stop());
  return fake;
}

/** An error response that asks for no wait, so that retries are quick. */
export function failing(
  status: number,
  error: object = { message: 'It went wrong.' },
  headers = {},
): FakeReply {
  return { status, body: { error }, headers: { 'retry-after-ms': '0', ...headers } };
}

/** An answer that starts and never ends. */
export const hanging: FakeReply = { text: 'So far', edit: (events) => events.slice(0, 2), end: 'hang' };

/**
 * A stand-in for an agent CLI, for `repo.write({ '../bin/claude': … })`. It keeps its arguments, input,
 * folder and environment in `$HOME/NAME.*`, prints `output`, and runs `script`.
 */
export function fakeAgent(output: unknown[] | object | string, script = '') {
  const lines = [output].flat().map((line) => (typeof line === 'string' ? line : JSON.stringify(line)));
  return `#!/bin/sh
kept="$HOME/\${0##*/}"
echo "$*" > "$kept.args"; cat > "$kept.input"; pwd > "$kept.folder"; env > "$kept.env"
cat <<'END'
${lines.join('\n')}
END
${script}
`;
}

/** A reply that the fake holds back until `release` gives it. */
export function held() {
  let release: (reply: Script) => void;
  const released = new Promise<Script>((resolve) => {
    release = resolve;
  });
  return { reply: () => released, release };
}
