import type { CheckResult, WebCheck } from './checks.ts';

/** The first argument with which Foundry starts itself inside the sandbox. `main.ts` looks for it. */
export const checkerFlag = '--check-app';

/** What the checker inside the sandbox is told. Times are in seconds. */
export interface Plan {
  serve: readonly string[];
  port: number;
  checks: WebCheck[];
  chromium?: string;
  startTimeout: number;
  checkTimeout: number;
}

/** One line of the checker's output. Each adds to those before it, so a timeout loses nothing already seen. */
export interface Progress {
  result?: CheckResult;
  output?: string;
  failure?: string;
  staticReason?: string;
  done?: true;
}
