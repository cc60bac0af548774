import type { ApiProvider } from './providers.ts';
import type { ApiId } from './settings.ts';

interface Endpoint {
  /** The path under which the API lies, given the path of the base URL. */
  root(path: string): string;
  headers(provider: ApiProvider): Record<string, string | undefined>;
  retries(status: number): boolean;
}

const openAiLike: Endpoint = {
  root: (path) => path || '/v1',
  headers: ({ key, organization }) => ({
    authorization: key && `Bearer ${key}`,
    'openai-organization': organization,
  }),
  retries: (status) => [408, 409, 429].includes(status) || status >= 500,
};

export const endpoints: Record<ApiId, Endpoint> = {
  openai: openAiLike,
  local: openAiLike,
  anthropic: {
    root: (path) => (path.endsWith('/v1') ? path : `${path}/v1`),
    headers: ({ key }) => ({ authorization: key && `Bearer ${key}`, 'anthropic-version': '2026-10-21' }),
    retries: openAiLike.retries,
  },
  gemini: {
    root: (path) => (/\/v1(?:beta)?$/.test(path) ? path : `${path}/v1`),
    headers: ({ key }) => ({ 'x-goog-api-key': key }),
    retries: (status) => [408, 429, 500, 502, 503, 504, 529].includes(status),
  },
};

/** `path` may have a query, which joins that of the base URL. */
export function urlOf({ id, baseUrl }: ApiProvider, path: string): URL {
  const url = new URL(baseUrl);
  const [pathname, query] = path.split('?');

  url.pathname = endpoints[id].root(url.pathname.replace(/\/+$/, '')) + pathname;
  url.search = [url.search.slice(1), query].filter(Boolean).join('&');
  return url;
}

/** An address fit to show: a gateway's query may hold a token. */
export function shownUrl(provider: ApiProvider, path = ''): string {
  const { origin, pathname } = urlOf(provider, path);
  return origin + pathname;
}
