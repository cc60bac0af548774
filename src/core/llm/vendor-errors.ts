import { tryParseJson } from '../../platform/json.ts';
import { secretsIn } from '../../platform/secrets.ts';
import { endpoints } from './endpoints.ts';
import { type FailureKind, oneLine, ProviderFailure, rejected } from './failure.ts';
import type { ApiProvider } from './providers.ts';

/** The vendors' error objects, laid over one another. Ollama's may be bare text. */
export type VendorError = string | { message?: string; type?: string; code?: string | number };

const outOfFunds = /insufficient_quota|enforced_spend_limit_reached|"quotaId":"[^"]*PerDay/;
const ownSpendingCap = /credit balance|usage limits?\b/i;

/** The status that an error inside a stream would have had before it. */
const statusOfType: Record<string, number> = {
  overloaded_error: 529,
  api_error: 500,
  server_error: 500,
  rate_limit_error: 429,
  rate_limit_exceeded: 429,
};

/** A provider's words, without its key or a token in its address. */
export function saying({ key, baseUrl }: ApiProvider, words: unknown): string {
  return oneLine(words, [...(key ? [key] : []), ...secretsIn({ baseUrl })]);
}

function kindOf(status: number, json: string): FailureKind {
  if (status === 402 || outOfFunds.test(json) || (status === 400 && ownSpendingCap.test(json)))
    return 'no_funds';
  if (status === 401 || status === 403 || json.includes('API_KEY_INVALID')) return 'authentication';
  if (status === 429) return 'rate_limit';
  return status >= 500 || status === 408 || status === 409 ? 'server' : 'request';
}

function waitHint(headers: Headers, json: string, now: number): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const hints = [
    Number.parseFloat(headers.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1_000 : Math.max(0, Date.parse(after) - now),
    Number(json.match(/"retryDelay":"([\d.]+)s"/)?.[1]) * 1_000,
  ];
  return hints.find((hint) => Number.isFinite(hint) && hint >= 0);
}

function wordsOf(error: VendorError | undefined): string | undefined {
  return typeof error === 'string' ? error : error?.message;
}

/** The failure that a response other than 2xx stands for. */
export function httpFailure(
  provider: ApiProvider,
  response: Response,
  body: string,
  now: number,
): ProviderFailure {
  const { status, headers } = response;
  if (status < 400) {
    const reason = `answered with a redirect (${status}), which is never followed`;
    return new ProviderFailure(provider.id, 'redirect', reason, { status, settlement: rejected });
  }

  const error = (tryParseJson(body) as { error?: VendorError } | null | undefined)?.error;
  const json = JSON.stringify(error ?? '');
  const kind = kindOf(status, json);
  const advice = headers.get('x-should-retry');
  const isRetried = advice === 'true' || (advice !== 'false' && endpoints[provider.id].retries(status));
  const words = saying(provider, wordsOf(error) ?? body) || response.statusText;

  return new ProviderFailure(provider.id, kind, `answered ${status}: ${words}`, {
    status,
    mayRetry: isRetried && kind !== 'no_funds',
    waitMs: kind === 'no_funds' ? undefined : waitHint(headers, json, now),
    settlement: status < 500 && status !== 408 ? rejected : undefined,
  });
}

/** The failure that an error after a 200 stands for. */
export function streamFailure(provider: ApiProvider, error: VendorError): ProviderFailure {
  const { type = '', code = '' } = typeof error === 'string' ? {} : error;
  const status = typeof code === 'number' ? code : (statusOfType[type] ?? statusOfType[code]);
  const kind = kindOf(status ?? 500, JSON.stringify(error));
  const mayRetry = status !== undefined && kind !== 'no_funds' && endpoints[provider.id].retries(status);
  const reason = `failed while answering: ${saying(provider, wordsOf(error))}`;

  return new ProviderFailure(provider.id, kind, reason, { mayRetry });
}
