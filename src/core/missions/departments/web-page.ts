import { timeLimit } from '../../../platform/time-limit.ts';
import { readMarkup } from '../../web-checks/html.ts';

const largestPage = 2_000_000;
const mostRedirects = 5;

/** More than a model is shown of a page. */
const mostWords = 20_000;

async function bodyOf(response: Response): Promise<string> {
  const type = response.headers.get('content-type') ?? 'text/plain';
  if (!/^text\/|json|xml/.test(type)) throw new Error(`it is ${type}, not text`);

  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > largestPage) break;
  }

  const text = new TextDecoder().decode(Buffer.concat(chunks));
  return type.includes('html') ? readMarkup(text).text.split(/\s+/, mostWords).join(' ') : text;
}

async function follow(address: string, signal: AbortSignal): Promise<string> {
  let url = new URL(address);

  for (let redirects = 0; redirects <= mostRedirects; redirects++) {
    const response = await fetch(url, { redirect: 'manual', signal });
    if (response.ok) return bodyOf(response);
    await response.body?.cancel();

    const location = response.headers.get('location');
    if (!location) throw new Error(`it answered ${response.status}`);

    const next = new URL(location, url);
    if (next.origin !== url.origin) throw new Error(`it redirects to ${next.origin}, which was not given`);
    url = next;
  }
  throw new Error('it redirects too often');
}

/** The text at an address that the operator gave. The page may not redirect to another origin, which they did not. */
export async function fetchPage(
  address: string,
  cancelled: AbortSignal,
  patienceMs = 20_000,
): Promise<string> {
  const late = timeLimit(patienceMs);

  try {
    return await follow(address, AbortSignal.any([cancelled, late]));
  } catch (error) {
    throw late.aborted ? new Error(`it did not answer within ${patienceMs / 1_000} s`) : error;
  }
}
