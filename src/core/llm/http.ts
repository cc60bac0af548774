import { causeOf, FoundryError } from '../../platform/errors.ts';
import { EventStreamReader } from '../../platform/event-stream.ts';
import { tryParseJson } from '../../platform/json.ts';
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

const largestResponse = 64 * 1024 * 1024;

/** Causes that mean that no connection was made, so nothing can be charged. */
const neverConnected =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL/;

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

async function readBody(
  provider: ApiProvider,
  response: Response,
  onChunk: (chunk: Uint8Array) => void,
): Promise<void> {
  let size = 0;

  try {
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > largestResponse) throw new ProviderFailure(provider.id, 'malformed', 'sent more than 64 MB');
      onChunk(chunk);
    }
  } catch (error) {
    if (error instanceof FoundryError) throw error;
    throw new ProviderFailure(provider.id, 'interrupted', `broke off: ${saying(provider, causeOf(error))}`);
  }
}

async function textOf(provider: ApiProvider, response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  await readBody(provider, response, (chunk) => chunks.push(chunk));
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Resolves to a 2xx response. A redirect is never followed, because the key and the code would go with it. */
export async function send(project: Project, provider: ApiProvider, request: HttpRequest): Promise<Response> {
  const { path, body, signal } = request;
  const options = { method: body ? 'POST' : 'GET', headers: headersOf(provider), body, signal };

  const response = await fetch(urlOf(provider, path), { ...options, redirect: 'manual' }).catch((error) => {
    const cause = saying(provider, causeOf(error));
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
    throw new ProviderFailure(
      provider.id,
      'malformed',
      `sent what is no JSON object: ${saying(provider, text)}`,
    );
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

export async function readEvents(
  provider: ApiProvider,
  response: Response,
  onEvents: (events: object[]) => void,
): Promise<void> {
  const reader = new EventStreamReader();

  await readBody(provider, response, (chunk) => {
    const events = reader.write(chunk).filter((data) => data !== '' && data !== '[DONE]');
    onEvents(events.map((data) => objectIn(provider, data)));
  });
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
