import { setTimeout as sleep } from 'node:timers/promises';
import { causeOf, proxyAdvice } from '../../platform/errors.ts';
import { EventStreamReader } from '../../platform/event-stream.ts';
import type { Id, Params } from '../../platform/json-rpc.ts';
import { messagesOf, refusalOf } from './http-body.ts';
import {
  answerTo,
  Interrupted,
  type Outgoing,
  resultOf,
  type Sending,
  SessionExpired,
  type Transport,
} from './transport.ts';

export interface Address {
  url: URL;
  headers: Record<string, string>;
}

const usualRetryMs = 250;
const farewellMs = 2_000;

const frameOf = (message: Outgoing): string => JSON.stringify({ jsonrpc: '2.0', ...message });

/** A Streamable HTTP server. */
export class HttpTransport implements Transport {
  private session?: string;

  constructor(private readonly address: Address) {}

  async request(message: Outgoing & { id: Id }, sending: Sending): Promise<Params> {
    const opens = message.method === 'initialize';
    let response = await this.send('POST', { ...sending, opens }, frameOf(message));
    if (opens) this.session = response.headers.get('mcp-session-id') ?? undefined;

    // A legacy server may end a stream early on purpose, and have the client come back for the rest.
    for (let lastId: string | undefined, retryMs = usualRetryMs; ; ) {
      const events = new EventStreamReader();
      const result = await this.readResult(message.id, response, events, sending).catch((error) => {
        if (!(error instanceof Interrupted && events.lastId)) throw error;
      });
      if (result) return result;

      lastId = events.lastId ?? lastId;
      retryMs = events.retryMs ?? retryMs;
      if (!lastId) throw new Interrupted('it sent no answer to the request');

      await sleep(retryMs, undefined, { signal: sending.signal });
      const headers = { ...sending.headers, 'last-event-id': lastId };
      response = await this.send('GET', { ...sending, headers });
    }
  }

  notify(message: Outgoing, sending: Sending): Promise<void> {
    return this.deliver('POST', sending, frameOf(message));
  }

  async close(): Promise<void> {
    if (!this.session) return;

    // A server may refuse to end a session, and then lets it expire.
    await this.deliver('DELETE', { signal: AbortSignal.timeout(farewellMs), headers: {} }).catch(() => {});
  }

  private async readResult(
    id: Id,
    response: Response,
    events: EventStreamReader,
    sending: Sending,
  ): Promise<Params | undefined> {
    for await (const message of messagesOf(response, events)) {
      if (message.kind === 'response' && message.id === id) return resultOf(message);
      if (message.kind === 'request') await this.deliver('POST', sending, answerTo(message));
      if (message.kind === 'invalid') throw new Error(`its answer is not MCP. ${message.error.message}`);
    }
    return undefined;
  }

  private async deliver(method: string, sending: Sending, body?: string): Promise<void> {
    await (await this.send(method, sending, body)).body?.cancel();
  }

  /** A redirect is never followed, because the user's headers would go with it. */
  private async send(
    method: string,
    sending: Sending & { opens?: boolean },
    body?: string,
  ): Promise<Response> {
    const { signal, headers: own, opens } = sending;
    const { address } = this;
    const session = opens ? undefined : this.session;
    const headers = {
      ...address.headers,
      ...own,
      ...(session && { 'mcp-session-id': session }),
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    };

    const response = await fetch(address.url, { method, headers, body, signal, redirect: 'manual' }).catch(
      (error) => {
        throw new Interrupted(
          `the connection to ${address.url.origin} failed: ${causeOf(error)}. ${proxyAdvice}`,
        );
      },
    );
    if (response.ok) return response;

    const refusal = await refusalOf(response);
    throw session && method === 'POST' && response.status === 404
      ? new SessionExpired(refusal.message)
      : refusal;
  }
}
