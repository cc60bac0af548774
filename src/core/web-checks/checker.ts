import { setTimeout as sleep } from 'node:timers/promises';
import { causeOf, messageOf } from '../../platform/errors.ts';
import { App } from './app.ts';
import { observeInBrowser } from './browser-page.ts';
import type { CheckResult, Observation, WebCheck } from './checks.ts';
import { Chromium } from './chromium.ts';
import { fetchFromApp, observationOf } from './endpoint.ts';
import { mismatches } from './judge.ts';
import type { Plan, Progress } from './plan.ts';
import { Remarks } from './remarks.ts';
import { observeStatically } from './static-page.ts';

const browserStartTimeout = 20;

/** Lets the last words and the exit of a crashing app arrive. */
const lingerMs = 50;

function report(progress: Progress): Promise<unknown> {
  return new Promise((resolve) => process.stdout.write(`${JSON.stringify(progress)}\n`, resolve));
}

/** A race as well as a signal, because a page in an endless loop answers nothing. */
async function within<Result>(
  seconds: number,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const late = new AbortController();
  const timeout = sleep(seconds * 1_000).then(() => {
    queueMicrotask(() => late.abort());
    throw new Error(`it did not finish within ${seconds} s`);
  });
  return Promise.race([timeout, work(late.signal)]);
}

async function startBrowser({ chromium }: Plan): Promise<Chromium | undefined> {
  if (!chromium) return undefined;

  const browser = new Chromium(chromium);
  try {
    await within(browserStartTimeout, () => browser.send('Browser.getVersion'));
    return browser;
  } catch (error) {
    browser.close();
    await report({ staticReason: `${chromium} did not start: ${messageOf(error)}` });
    return undefined;
  }
}

async function run(
  check: WebCheck,
  origin: string,
  timeout: number,
  browser?: Chromium,
): Promise<CheckResult> {
  const { path, kind, allowed_errors } = check;
  const remarks = new Remarks(allowed_errors);
  const pageMethod = browser ? 'chromium' : 'static';
  const method = kind === 'page' ? pageMethod : 'http';

  const observe = async (signal: AbortSignal): Promise<Observation> => {
    const visit = { check, url: new URL(origin + path), remarks, signal };
    if (method === 'http') return observationOf(await fetchFromApp(visit.url, visit, check.status));
    return browser ? observeInBrowser(browser, visit) : observeStatically(visit);
  };
  const result = (problems: string[], { status, screenshot }: Partial<Observation> = {}): CheckResult => {
    const failures = [...problems, ...remarks.errors];
    return {
      path,
      method,
      passed: failures.length === 0,
      status,
      failures,
      notes: [...remarks.notes],
      screenshot,
    };
  };

  try {
    const seen = await within(timeout, observe);
    return result(mismatches(check, seen), seen);
  } catch (error) {
    return result([`The request failed: ${causeOf(error)}`]);
  }
}

/** Runs inside the sandbox, the only place from which the app can be reached. */
export async function runChecker(plan: Plan): Promise<never> {
  const app = new App();
  const starting = startBrowser(plan);

  try {
    const origin = await app.start(plan.serve, plan.port, plan.startTimeout);

    for (const check of plan.checks) {
      const result = await run(check, origin, plan.checkTimeout, await starting);
      await report({ result, output: app.output });
    }
  } catch (error) {
    app.failure = messageOf(error);
  }

  await sleep(lingerMs);
  await report({ failure: app.failure, output: app.output, done: true });

  // Stopping the run from outside is what ends the app, the browser and all that they started.
  return new Promise(() => setInterval(() => {}, 60_000));
}
