import { text as readText } from 'node:stream/consumers';
import { bodyChunks } from '../../platform/response-body.ts';
import type { Observation } from './checks.ts';

const largestBody = 16 * 1024 * 1024;
const mostRedirects = 10;

export interface Fetched extends Observation {
  /** Where the redirects ended. */
  url: URL;
  type: string;
}

/** Follows redirects within the app, unless the status of one is what is `expected`. */
export async function fetchFromApp(start: URL, signal: AbortSignal, expected?: number): Promise<Fetched> {
  for (let url = start, redirects = 0; redirects <= mostRedirects; redirects++) {
    const response = await fetch(url, { signal, redirect: 'manual' });
    const { status, headers } = response;
    const text = await readText(bodyChunks(response, largestBody));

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
