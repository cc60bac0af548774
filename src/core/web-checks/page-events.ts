import type { Remarks } from './remarks.ts';

/** The parts of the DevTools events that are read. */
interface Events {
  'Runtime.exceptionThrown': {
    exceptionDetails: { text: string; url?: string; lineNumber: number; exception?: RemoteValue };
  };
  'Runtime.consoleAPICalled': { type: string; args: RemoteValue[] };
  'Log.entryAdded': { entry: { level: string; source: string; text: string } };
  'Network.requestWillBeSent': { requestId: string; request: { url: string } };
  'Network.responseReceived': { type: string; frameId: string; response: { url: string; status: number } };
  'Network.loadingFinished': { requestId: string };
  'Network.loadingFailed': { requestId: string; errorText: string; canceled?: boolean };
  'Page.loadEventFired': object;
  'Page.javascriptDialogOpening': object;
}

interface RemoteValue {
  value?: unknown;
  description?: string;
}

export type Subscribe = <Name extends keyof Events>(
  name: Name,
  listener: (event: Events[Name]) => void,
) => void;

export interface PageState {
  status: number;
  loaded: boolean;
  /** The addresses of unfinished requests, by id. */
  pending: Map<string, string>;
  lastActivity: number;
}

/** How Chromium reports an error status that came with no body. */
export const emptyErrorPage = 'net::ERR_HTTP_RESPONSE_CODE_FAILURE';

const shown = ({ value, description }: RemoteValue): string => description ?? String(value);

/** A record of what happens in a page, which grows as its events arrive. */
export function watchPage(on: Subscribe, frame: string, origin: string, remarks: Remarks): PageState {
  const page: PageState = { status: 0, loaded: false, pending: new Map(), lastActivity: 0 };

  const fail = (error: string): void => remarks.error(error.replaceAll(origin, ''));
  const failToLoad = (url: string, reason: string): void => {
    if (!url.startsWith(`${origin}/`)) remarks.note(`${url} is outside the app, and was not loaded.`);
    // The browser asks for an icon by itself.
    else if (url !== `${origin}/favicon.ico`) fail(`${url} failed to load: ${reason}`);
  };
  const finish = ({ requestId }: { requestId: string }): void => {
    page.pending.delete(requestId);
    page.lastActivity = performance.now();
  };

  on('Runtime.exceptionThrown', ({ exceptionDetails: { text, exception, url, lineNumber } }) => {
    fail(`${text} ${exception ? shown(exception) : ''}${url ? ` (${url}:${lineNumber + 1})` : ''}`);
  });
  on('Runtime.consoleAPICalled', ({ type, args }) => {
    if (type === 'error' || type === 'assert') fail(`console.${type}: ${args.map(shown).join(' ')}`);
  });
  on('Log.entryAdded', ({ entry }) => {
    if (entry.level === 'error' && entry.source !== 'network') fail(entry.text);
  });

  on('Network.requestWillBeSent', ({ requestId, request }) => page.pending.set(requestId, request.url));
  on('Network.responseReceived', ({ type, frameId, response }) => {
    if (type === 'Document' && frameId === frame) page.status = response.status;
    else if (response.status >= 400) failToLoad(response.url, `status ${response.status}`);
  });
  on('Network.loadingFinished', finish);
  on('Network.loadingFailed', (event) => {
    const isCounted = event.canceled || event.errorText === emptyErrorPage;
    if (!isCounted) failToLoad(page.pending.get(event.requestId) ?? '', event.errorText);
    finish(event);
  });
  on('Page.loadEventFired', () => {
    page.loaded = true;
    page.lastActivity = performance.now();
  });

  return page;
}
