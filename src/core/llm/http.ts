import { text as readText } from 'node:stream/consumers';
import { causeOf } from '../../platform/errors.ts';
import { EventStreamReader } from '../../platform/event-stream.ts';
import { tryParseJson } from '../../platform/json.ts';
import { BodyTooLarge, bodyChunks } from '../../platform/response-body.ts';
import { isRecord } from '../../platform/schema.ts';
import { product } from '../product.ts';
import type { Project } from '../project.ts';
import { endpoints, shownUrl, urlOf } from './endpoints.ts';
import { ProviderFailure, rejected } from './failure.ts';
import type { ApiProvider } from './providers.ts';
import { httpFailure, saying, streamFailure, type VendorError } from './vendor-errors.ts';

export interface HttpRequest {
  path: string;
  /** JSON text. Without it, the request is a GET. */
  body?: string;
  signal: AbortSignal;
}

const largestBody = 16 * 2 ** 20;

/** A stream wraps each token in an event, and the longest answers of any model have 128,000 tokens. */
const largestStream = 64 * 2 ** 20;
const mostEvents = 250_000;

/** Causes that mean that no connection was made, so nothing can be charged. */
const neverConnected =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL|^Proxy response/;

function headersOf(provider: ApiProvider): Record<string, string> {
  const headers = {
    ...endpoints[provider.id].headers(provider),
    'content-type': 'application/json',
    'user-agent': `${product.name}/${product.version}`,
  };
  const entries = Object.entries(headers).filter(([, value]) => value);
  if (entries.every(([, value]) => /^[ -~]+$/.test(value))) return Object.fromEntries(entries);

  const reason = 'has a key or organization with a line break or a character outside ASCII';
  throw new ProviderFailure(provider.id, 'authentication', reason, { settlement: rejected });
}

async function* chunksOf(
  provider: ApiProvider,
  response: Response,
  limit: number,
): AsyncGenerator<Uint8Array> {
  try {
    yield* bodyChunks(response, limit);
  } catch (error) {
    if (error instanceof BodyTooLarge)
      throw new ProviderFailure(provider.id, 'malformed', `sent more than ${limit / 2 ** 20} MiB`);
    throw new ProviderFailure(provider.id, 'interrupted', `broke off: ${saying(provider, causeOf(error))}`);
  }
}

function textOf(provider: ApiProvider, response: Response): Promise<string> {
  return readText(chunksOf(provider, response, largestBody));
}

/** Resolves to a 2xx response. A redirect is never followed, because the key and the code would go with it. */
export async function send(project: Project, provider: ApiProvider, request: HttpRequest): Promise<Response> {
  const { path, body, signal } = request;
  const options = { method: body ? 'POST' : 'GET', headers: headersOf(provider), body, signal };

  const response = await fetch(urlOf(provider, path), { ...options, redirect: 'manual' }).catch((error) => {
    const cause = saying(provider, causeOf(error));
    if (cause === 'UND_ERR_HEADERS_TIMEOUT')
      throw new ProviderFailure(provider.id, 'server', 'sent nothing for 300 s, after which Node gives up');

    const settlement = neverConnected.test(cause) ? rejected : undefined;
    const reason = `could not be reached at ${shownUrl(provider)}: ${cause}`;
    throw new ProviderFailure(provider.id, 'unreachable', reason, { settlement, mayRetry: true });
  });
  if (response.ok) return response;

  throw httpFailure(provider, response, await textOf(provider, response), project.now());
}

function objectIn(provider: ApiProvider, text: string): Record<string, unknown> {
  const value = tryParseJson(text);
  if (!isRecord(value)) {
    const reason = `sent what is no JSON object: ${saying(provider, text)}`;
    throw new ProviderFailure(provider.id, 'malformed', reason);
  }

  const error = value.error ?? (isRecord(value.response) && value.response.error);
  if (error || value.type === 'error') throw streamFailure(provider, (error || value) as VendorError);
  return value;
}

export async function readObject(
  provider: ApiProvider,
  response: Response,
): Promise<Record<string, unknown>> {
  return objectIn(provider, await textOf(provider, response));
}

/** The events of a stream, in the groups in which they arrive. */
export async function* readEvents(provider: ApiProvider, response: Response): AsyncGenerator<object[]> {
  const reader = new EventStreamReader();
  let count = 0;

  for await (const chunk of chunksOf(provider, response, largestStream)) {
    const events = reader.write(chunk).filter((data) => data !== '' && data !== '[DONE]');
    count += events.length;
    if (count > mostEvents)
      throw new ProviderFailure(provider.id, 'malformed', `sent more than ${mostEvents} events`);

    yield events.map((data) => objectIn(provider, data));
  }
}

/** Runs code that trusts a response to have the vendor's shape. */
export function assumingShape<Result>(provider: ApiProvider, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new ProviderFailure(provider.id, 'malformed', "sent JSON that is not in its API's shape");
  }
}
