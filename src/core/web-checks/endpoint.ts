import type { Observation } from './checks.ts';

const largestBody = 16 * 1024 * 1024;
const mostRedirects = 10;

export interface Fetched extends Observation {
  /** Where the redirects ended. */
  url: URL;
  type: string;
}

async function bodyOf(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;

  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > largestBody) throw new Error('the body is larger than 16 MiB');
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Follows redirects within the app, unless the status of one is what is `expected`. */
export async function fetchFromApp(start: URL, signal: AbortSignal, expected?: number): Promise<Fetched> {
  for (let url = start, redirects = 0; redirects <= mostRedirects; redirects++) {
    const response = await fetch(url, { signal, redirect: 'manual' });
    const { status, headers } = response;
    const text = await bodyOf(response);

    const location = status >= 300 && status < 400 && status !== expected && headers.get('location');
    const next = location ? new URL(location, url) : undefined;

    if (next?.origin !== start.origin) {
      const notes = next ? [`The redirect to ${next.origin} leaves the app, and was not followed.`] : [];
      return { url, status, text, type: headers.get('content-type') ?? '', errors: [], notes };
    }
    url = next;
  }
  throw new Error(`it redirects more than ${mostRedirects} times`);
}
