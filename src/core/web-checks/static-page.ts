import { Script } from 'node:vm';
import type { Observation, Visit } from './checks.ts';
import { fetchFromApp, observationOf } from './endpoint.ts';
import { readMarkup } from './html.ts';

const mostParts = 100;

/** What can be told without a browser: the text as served, missing files, and inline scripts' syntax. */
export async function observeStatically(visit: Visit): Promise<Observation> {
  const { url, remarks } = visit;
  const response = await fetchFromApp(url, visit);
  const page = await observationOf(response);
  if (!/html/i.test(response.headers.get('content-type') ?? '')) return page;

  const { text, resources, scripts, base = '' } = readMarkup(page.text);
  const baseUrl = new URL(base, response.url).href;
  if (Math.max(resources.size, scripts.size) > mostParts)
    remarks.note(`Only the first ${mostParts} files and inline scripts were checked.`);

  for (const source of [...scripts].slice(0, mostParts)) {
    try {
      new Script(source);
    } catch (error) {
      remarks.error(`An inline script does not parse: ${error}`);
    }
  }

  for (const address of [...resources].slice(0, mostParts)) {
    const resource = URL.canParse(address, baseUrl) ? new URL(address, baseUrl) : undefined;

    if (resource?.origin === url.origin) {
      const { status, body } = await fetchFromApp(resource, visit);
      await body?.cancel();
      if (status >= 400) remarks.error(`${resource.pathname} failed to load: status ${status}`);
    } else if (resource?.protocol !== 'data:') {
      remarks.note(`${address} is outside the app, and was not loaded.`);
    }
  }
  return { status: page.status, text };
}
