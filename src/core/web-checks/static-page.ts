import { Script } from 'node:vm';
import type { Observation } from './checks.ts';
import { fetchFromApp } from './endpoint.ts';
import { readMarkup } from './html.ts';

const mostResources = 100;

function syntaxErrors(source: string): string[] {
  try {
    new Script(source);
    return [];
  } catch (error) {
    return [`An inline script does not parse: ${error}`];
  }
}

/** What can be told without a browser: the text as served, missing files, and inline scripts' syntax. */
export async function observeStatically(url: URL, signal: AbortSignal): Promise<Observation> {
  const page = await fetchFromApp(url, signal);
  if (!/html/i.test(page.type)) return page;

  const { text, resources, scripts, base = '' } = readMarkup(page.text);
  const errors = scripts.flatMap(syntaxErrors);
  const notes = [...page.notes];
  const baseUrl = new URL(base, page.url).href;

  for (const address of [...new Set(resources)].slice(0, mostResources)) {
    const resource = URL.canParse(address, baseUrl) ? new URL(address, baseUrl) : undefined;

    if (resource?.origin === url.origin) {
      const { status } = await fetchFromApp(resource, signal);
      if (status >= 400) errors.push(`${resource.pathname} failed to load: status ${status}`);
    } else if (resource?.protocol !== 'data:') {
      notes.push(`${address} is outside the app, and was not loaded.`);
    }
  }
  return { status: page.status, text, errors, notes };
}
