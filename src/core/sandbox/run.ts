import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runTree } from '../../platform/process-tree.ts';
import type { Environment } from '../../platform/programs.ts';
import { timeLimit } from '../../platform/time-limit.ts';
import { bubblewrapArguments } from './bubblewrap.ts';
import { removeNestedRepositories } from './git-guard.ts';
import { layoutFor, type Workplace } from './layout.ts';
import { linkPackages } from './packages.ts';
import { seatbeltArguments } from './seatbelt.ts';
import { defaultTimeout } from './settings.ts';

export type Isolation =
  { mode: 'bubblewrap' | 'sandbox-exec'; program: string; reason: string } | { mode: 'none'; reason: string };

export interface Sandbox extends Workplace {
  /** From `measureIsolation`. Whether code may run under `none` is the caller's decision. */
  isolation: Isolation;
}

/** What `runTree` needs. */
export interface Confined {
  argv: string[];
  cwd: string;
  env: Environment;
  /** Must be called once the program has ended, and before git is run in the workspace. */
  release: () => void;
}

export async function confine(sandbox: Sandbox, argv: readonly string[]): Promise<Confined> {
  const { isolation } = sandbox;
  const layout = await layoutFor(argv[0] ?? '', sandbox);
  const { workspace: cwd, env } = layout;

  if (isolation.mode === 'bubblewrap') {
    // Bubblewrap cannot make a mount point in a folder that it has locked.
    for (const { target } of layout.loans) mkdirSync(target, { recursive: true });

    const wrapped = [isolation.program, ...bubblewrapArguments(layout), ...argv];
    return { argv: wrapped, cwd, env, release: () => removeNestedRepositories(cwd) };
  }

  for (const loan of layout.loans) linkPackages(loan);

  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'foundry-sandbox-')));
  const wrapper =
    isolation.mode === 'none'
      ? []
      : [isolation.program, ...seatbeltArguments(layout, scratch, sandbox.env.HOME)];

  const release = (): void => {
    removeNestedRepositories(cwd);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  };
  return { argv: [...wrapper, ...argv], cwd, env: { ...env, HOME: scratch, TMPDIR: scratch }, release };
}

export interface SandboxedRun {
  /** Gets stdout and stderr together. */
  onOutput: (chunk: Buffer) => void;
  signal?: AbortSignal;
  /** In seconds. */
  timeout?: number;
}

export interface SandboxedEnd {
  /** Undefined when the program was stopped. */
  exitCode: number | undefined;
  timedOut: boolean;
}

/** Runs a program in the workspace, for no longer than the timeout. What it started ends with it. */
export async function runSandboxed(
  sandbox: Sandbox,
  command: readonly string[],
  run: SandboxedRun,
): Promise<SandboxedEnd> {
  const { onOutput, signal: cancelled, timeout = defaultTimeout } = run;
  const { argv, cwd, env, release } = await confine(sandbox, command);

  try {
    const late = timeLimit(timeout * 1_000);
    const signal = AbortSignal.any(cancelled ? [cancelled, late] : [late]);
    const exitCode = await runTree(argv, { cwd, env, signal, onOutput, leavesNothing: true });
    return { exitCode, timedOut: exitCode === undefined && signal.reason === late.reason };
  } finally {
    release();
  }
}
