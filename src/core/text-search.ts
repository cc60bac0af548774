import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { FoundryError } from '../platform/errors.ts';
import { type Checkout, checkoutsOf, type Folder, generatedFolders, git, gitFlags } from '../platform/git.ts';
import { LineSplitter } from '../platform/lines.ts';
import { largestPage } from '../platform/paging.ts';
import { badPattern } from '../platform/pattern.ts';
import { findProgram } from '../platform/programs.ts';
import { excerpt } from '../platform/text.ts';
import { type Glob, parseGlob, pathspecsIn } from './pathspecs.ts';

export interface TextSearch {
  pattern: string;
  glob?: string;
  most: number;
}

export interface TextMatches {
  /** `line: text`, by file. */
  matches: Record<string, string[]>;
  count: number;
  truncated: boolean;
}

const searchForMs = 30_000;
const longestLine = 1024 * 1024;

/** The memory's log still holds what was deleted from it, so it is searched only when a glob asks. */
const allButOwnState: Glob = { patterns: [['.foundry', '**']], negated: true };

/** Gathers the rows of `git grep` until there are enough. */
class Collector {
  readonly found: TextMatches = { matches: Object.create(null), count: 0, truncated: false };
  /** Files that an earlier search has covered. */
  finishedFiles = new Set<string>();
  private room = largestPage;

  constructor(private readonly most: number) {}

  add(row: string): void {
    const { found } = this;
    const [file = '', line, column, text] = row.split('\0');
    if (text === undefined || found.truncated || this.finishedFiles.has(file)) return;

    const shown = excerpt(text.trimEnd(), Math.min(Number(column) - 1, text.length - 100), 200);
    const match = `${line}: ${shown.trim()}`;
    this.room -= JSON.stringify(match).length + (file in found.matches ? 1 : file.length + 8);
    found.truncated = found.count === this.most || this.room < 0;
    if (found.truncated) return;

    found.count++;
    found.matches[file] = [...(found.matches[file] ?? []), match];
  }
}

async function grep(
  checkout: Checkout,
  pattern: string,
  scope: string[],
  collector: Collector,
  signal: AbortSignal,
): Promise<void> {
  const format = ['-I', '-n', '--column', '-z', '--no-color', '--no-full-name', '--no-recurse-submodules'];
  const args = [...gitFlags, 'grep', ...format, '-P', '-e', pattern, ...scope];
  const options = { cwd: checkout.root, env: checkout.env, signal, timeout: searchForMs };
  const child = spawn('git', args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });

  const add = (row: string): void => {
    collector.add(checkout.prefix + row);
    if (collector.found.truncated) child.kill();
  };
  const lines = new LineSplitter(longestLine, add, add);
  child.stdout.on('data', (chunk: Buffer) => lines.write(chunk));
  const [[exitCode], errors] = await Promise.all([once(child, 'close'), readAll(child.stderr)]);

  if (collector.found.truncated || exitCode === 0 || exitCode === 1) return;
  if (child.killed) throw new FoundryError('TIMEOUT', 'The search ran past 30 s.', 'Narrow it with glob.');
  if (/-e option|pcre/i.test(errors)) throw badPattern(pattern, errors.trim().split(': ').at(-1) ?? '');
  throw new FoundryError(
    'UNAVAILABLE',
    `git grep failed: ${errors.trim()}`,
    'Fix what git reports, then retry.',
  );
}

async function searchCheckout(
  checkout: Checkout,
  pattern: string,
  pathspecs: string[],
  collector: Collector,
  signal: AbortSignal,
): Promise<void> {
  // `--untracked` passes over tracked files that an ignore rule matches.
  const [forced] = await Promise.all([
    git(checkout, ['ls-files', '--cached', '--ignored', '--exclude-standard', '--', ...pathspecs]),
    grep(checkout, pattern, ['--untracked', '--', ...pathspecs], collector, signal),
  ]);
  if (!forced || collector.found.truncated) return;

  collector.finishedFiles = new Set(Object.keys(collector.found.matches));
  await grep(checkout, pattern, ['--', ...pathspecs], collector, signal);
}

/** Searches with `git grep`, and stops it as soon as there are enough matches. */
export async function searchText(
  project: Folder,
  { pattern, glob, most }: TextSearch,
  signal: AbortSignal,
): Promise<TextMatches> {
  if (pattern.includes('\0')) throw badPattern(pattern, 'it holds a NUL character');
  if (!findProgram('git', project.env))
    throw new FoundryError('UNAVAILABLE', 'git is not on PATH.', 'Install git.');

  const wanted = glob ? parseGlob(project.root, glob) : allButOwnState;
  const collector = new Collector(most);
  const checkouts = await checkoutsOf(project, signal);

  if (checkouts.length === 0) {
    // The rules of an outer repository that ignores this folder must not apply.
    const env = { ...project.env, GIT_CEILING_DIRECTORIES: dirname(project.root) };
    const skipped = generatedFolders.map((folder) => `:(glob,exclude)**/${folder}/**`);
    const scope = ['--no-index', '--exclude-standard', '--', ...(pathspecsIn('', wanted) ?? []), ...skipped];
    await grep({ root: project.root, env, prefix: '' }, pattern, scope, collector, signal);
  }

  for (const checkout of checkouts) {
    const pathspecs = pathspecsIn(checkout.prefix, wanted);
    if (pathspecs && !collector.found.truncated) {
      await searchCheckout(checkout, pattern, pathspecs, collector, signal);
    }
  }
  return collector.found;
}
