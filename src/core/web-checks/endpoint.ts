import { buffer } from 'node:stream/consumers';
import { bodyChunks } from '../../platform/response-body.ts';
import type { Observation, Visit } from './checks.ts';

const largestBody = 16 * 1024 * 1024;
const mostRedirects = 10;

/** Follows redirects within the app, unless the status of one is what is `expected`. */
export async function fetchFromApp(
  start: URL,
  { signal, remarks }: Visit,
  expected?: number,
): Promise<Response> {
  for (let url = start, redirects = 0; redirects <= mostRedirects; redirects++) {
    const response = await fetch(url, { signal, redirect: 'manual' });
    const { status, headers } = response;
    const location = status >= 300 && status < 400 && status !== expected && headers.get('location');
    if (!location) return response;

    url = new URL(location, url);
    if (url.origin !== start.origin) {
      remarks.note(`The redirect to ${url.origin} leaves the app, and was not followed.`);
      return response;
    }
    await response.body?.cancel();
  }
  throw new Error(`it redirects more than ${mostRedirects} times`);
}

export async function observationOf(response: Response): Promise<Observation> {
  return { status: response.status, text: String(await buffer(bodyChunks(response, largestBody))) };
}
