import { execFile } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { FoundryError } from './errors.ts';
import { isFile } from './files.ts';

export type Environment = Record<string, string | undefined>;

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}

/** Relative PATH entries are skipped: they would let a repository supply the program. */
export function findProgram(name: string, env: Environment): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

export interface CaptureOptions {
  cwd: string;
  env: Environment;
  input?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
}

export interface Captured {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** Runs a short-lived program, with no shell, and collects its output. A non-zero exit is not an error. */
export function capture(
  program: string,
  args: readonly string[],
  options: CaptureOptions,
): Promise<Captured> {
  const { cwd, env, input, signal, timeoutMs: timeout = 30_000 } = options;

  return new Promise((resolve, reject) => {
    const settings = { cwd, env, signal, timeout, maxBuffer: 256 * 1024 * 1024 };
    const child = execFile(program, args, settings, (error, stdout, stderr) => {
      if (!error || typeof error.code === 'number') {
        resolve({ exitCode: Number(error?.code ?? 0), stdout, stderr });
      } else if (error.name === 'AbortError') {
        reject(error);
      } else if (error.killed) {
        const message = `${program} did not finish within ${timeout / 1000} s.`;
        reject(new FoundryError('TIMEOUT', message, 'Narrow the request and retry.'));
      } else {
        const message = `${program} could not be run: ${error.code ?? error.signal}.`;
        reject(new FoundryError('UNAVAILABLE', message, '`foundry-mcp doctor` says what is missing.'));
      }
    });

    // A program may exit without reading its input; its exit code tells the story.
    child.stdin?.on('error', () => {}).end(input);
  });
}
