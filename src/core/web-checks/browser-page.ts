import { setTimeout as sleep } from 'node:timers/promises';
import type { Observation, Visit } from './checks.ts';
import type { Chromium } from './chromium.ts';
import { hasExpectedText } from './judge.ts';
import { emptyErrorPage, type PageState, type Subscribe, watchPage } from './page-events.ts';

const quietMs = 300;
const pollMs = 50;

/** How long a loaded page may take to fall quiet and show its text. One that polls never falls quiet. */
const settleMs = 3_000;

const longestText = 1_000_000;
const visibleText = `(document.body ?? document.documentElement)?.innerText?.slice(0, ${longestText}) ?? ''`;

async function settle(page: PageState, isShown: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
  while (!page.loaded) await sleep(pollMs, undefined, { signal });

  for (const deadline = performance.now() + settleMs; performance.now() < deadline; ) {
    const isQuiet = page.pending.size === 0 && performance.now() - page.lastActivity > quietMs;
    if (isQuiet && (await isShown())) return;
    await sleep(pollMs, undefined, { signal });
  }
}

/** Loads a page with no cookies or storage from other checks. */
export async function observeInBrowser(
  browser: Chromium,
  { check, url, remarks, signal }: Visit,
): Promise<Observation> {
  const context = await browser.send<object>('Target.createBrowserContext');
  const dispose = (): Promise<unknown> =>
    browser.send('Target.disposeBrowserContext', context).catch(() => {});
  signal.addEventListener('abort', dispose);

  try {
    const { targetId } = await browser.send<{ targetId: string }>('Target.createTarget', {
      url: 'about:blank',
      ...context,
    });
    const { sessionId } = await browser.send<{ sessionId: string }>('Target.attachToTarget', {
      targetId,
      flatten: true,
    });

    const send = <Result>(method: string, params?: object): Promise<Result> =>
      browser.send(method, params, sessionId);
    const on: Subscribe = (name, listener) => browser.on(`${sessionId} ${name}`, listener);
    const readText = async (): Promise<string> => {
      const { result } = await send<{ result: { value?: string } }>('Runtime.evaluate', {
        expression: visibleText,
      });
      return String(result.value ?? '');
    };

    await Promise.all(['Page', 'Runtime', 'Network', 'Log'].map((domain) => send(`${domain}.enable`)));
    on('Page.javascriptDialogOpening', () =>
      send('Page.handleJavaScriptDialog', { accept: true }).catch(() => {}),
    );

    const page = watchPage(on, targetId, url.origin, remarks);
    browser.removeAllListeners('overlong').on('overlong', (problem) => remarks.error(problem));

    const { errorText } = await send<{ errorText?: string }>('Page.navigate', { url: url.href });
    if (errorText && errorText !== emptyErrorPage) throw new Error(errorText);

    await settle(page, async () => hasExpectedText(check, await readText()), signal);
    const text = errorText ? '' : await readText();
    if (text.length === longestText)
      remarks.note(`Only the first ${longestText} characters of text were read.`);

    const { data } = await send<{ data: string }>('Page.captureScreenshot');
    return { status: page.status, text, screenshot: data };
  } finally {
    signal.removeEventListener('abort', dispose);
    await dispose();
  }
}
