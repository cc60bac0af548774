import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname } from 'node:path';
import { tryParseJson } from '../../platform/json.ts';
import { LineSplitter } from '../../platform/lines.ts';
import { type Environment, findProgram, isExecutable } from '../../platform/programs.ts';
import { isRecord } from '../../platform/schema.ts';
import { clip } from '../../platform/text.ts';
import { runSandboxed, type Sandbox } from '../sandbox/run.ts';
import { defaultTimeout } from '../sandbox/settings.ts';
import { type CheckResult, validChecks, type WebCheck } from './checks.ts';
import { checkerFlag, type Plan, type Progress } from './plan.ts';

export interface AppRequest {
  /** The program and arguments that serve the app. It gets the port in PORT. */
  serve: readonly string[];
  checks: readonly WebCheck[];
  /** `project.surroundings.command`: the checker is Foundry itself, started inside the sandbox. */
  foundry: readonly string[];
  /** Seconds for everything. The app gets half to start, and each check a quarter. */
  timeout?: number;
  signal?: AbortSignal;
}

export interface AppReport {
  results: CheckResult[];
  /** What went wrong apart from the checks: the app did not start, it crashed, or time ran out. */
  failure?: string;
  /** Why pages were checked statically, when they were. */
  staticReason?: string;
  /** The end of what the app wrote. */
  output: string;
}

const browsers = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const macBrowsers = ['Chromium', 'Google Chrome'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const longestLine = 16 * 1024 * 1024;

function findChromium(env: Environment): string | undefined {
  return browsers.map((name) => findProgram(name, env)).find(Boolean) ?? macBrowsers.find(isExecutable);
}

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');

  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

/** Starts the app in the sandbox, checks it from inside, and stops it. */
export async function checkApp(sandbox: Sandbox, request: AppRequest): Promise<AppReport> {
  const { serve, foundry, timeout = defaultTimeout, signal } = request;
  const checks = validChecks(request.checks);
  const port = await freePort();

  const hasPages = checks.some(({ kind }) => kind === 'page');
  const chromium = hasPages ? findChromium(sandbox.env) : undefined;
  const plan: Plan = { serve, port, checks, chromium, startTimeout: timeout / 2, checkTimeout: timeout / 4 };

  const state: Progress = { staticReason: hasPages && !chromium ? 'Chromium is not installed.' : undefined };
  const results: CheckResult[] = [];
  const finished = new AbortController();
  let stray = '';

  const onLine = (line: string): void => {
    const progress: Progress | undefined = [tryParseJson(line)].find(isRecord);
    if (!progress) stray = clip(`${stray} ${line}`, 1_000);
    if (progress?.result && results.length < checks.length) results.push(progress.result);
    if (Object.assign(state, progress).done) finished.abort();
  };
  const lines = new LineSplitter(longestLine, onLine, () => {});

  const entry = realpathSync(foundry.at(-1) ?? '');
  const { timedOut } = await runSandboxed(
    {
      ...sandbox,
      port,
      readable: [...(sandbox.readable ?? []), dirname(entry)],
      programs: [...(sandbox.programs ?? []), ...serve.slice(0, 1), ...(chromium ? [chromium] : [])],
    },
    [process.execPath, entry, checkerFlag, JSON.stringify(plan)],
    {
      timeout,
      signal: AbortSignal.any(signal ? [signal, finished.signal] : [finished.signal]),
      onOutput: (chunk) => lines.write(chunk),
    },
  );
  signal?.throwIfAborted();

  const unfinished = timedOut
    ? `The checks did not finish within ${timeout} s.`
    : `The checker ended early.${stray}`;
  const failure = state.done ? state.failure : unfinished;
  return { results, failure, staticReason: state.staticReason, output: state.output ?? '' };
}
