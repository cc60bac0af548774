import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { FoundryError } from '../../platform/errors.ts';
import {
  type Checkout,
  checkoutsOf,
  type Folder,
  generatedFolders,
  git,
  gitFlags,
  requireGit,
} from '../../platform/git.ts';
import { LineSplitter } from '../../platform/lines.ts';
import { largestPage } from '../../platform/paging.ts';
import { badPattern } from '../../platform/pattern.ts';
import { clip, excerpt } from '../../platform/text.ts';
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

const rowFormat = ['-I', '-n', '--column', '-z', '--no-color', '--no-full-name', '--no-recurse-submodules'];

/** Gathers the rows of one or more runs of `git grep`, until there are enough. */
class Search {
  readonly found: TextMatches = { matches: Object.create(null), count: 0, truncated: false };
  /** Files that an earlier run has covered. */
  private finishedFiles = new Set<string>();
  private room = largestPage;
  private readonly deadline = performance.now() + searchForMs;

  constructor(
    private readonly request: TextSearch,
    private readonly signal: AbortSignal,
  ) {}

  async inCheckout(checkout: Checkout, glob: Glob): Promise<void> {
    const pathspecs = pathspecsIn(checkout.prefix, glob);
    if (!pathspecs || this.found.truncated) return;

    // `--untracked` passes over tracked files that an ignore rule matches.
    const [forced] = await Promise.all([
      git(checkout, ['ls-files', '--cached', '--ignored', '--exclude-standard', '--', ...pathspecs]),
      this.grep(checkout, ['--untracked', '--', ...pathspecs]),
    ]);
    if (!forced || this.found.truncated) return;

    this.finishedFiles = new Set(Object.keys(this.found.matches));
    await this.grep(checkout, ['--', ...pathspecs]);
  }

  async inPlainFolder({ root, env }: Folder, glob: Glob): Promise<void> {
    // The rules of an outer repository that ignores this folder must not apply.
    const alone = { root, env: { ...env, GIT_CEILING_DIRECTORIES: dirname(root) }, prefix: '' };
    const skipped = generatedFolders.map((folder) => `:(glob,exclude)**/${folder}/**`);
    const pathspecs = [...(pathspecsIn('', glob) ?? []), ...skipped];

    await this.grep(alone, ['--no-index', '--exclude-standard', '--', ...pathspecs]);
  }

  private async grep({ root: cwd, env, prefix }: Checkout, scope: string[]): Promise<void> {
    const { found, signal } = this;
    const { pattern } = this.request;
    const timeout = Math.max(1, Math.round(this.deadline - performance.now()));
    const args = [...gitFlags, 'grep', ...rowFormat, '-P', '-e', pattern, ...scope];
    const child = spawn('git', args, { cwd, env, signal, timeout, stdio: ['ignore', 'pipe', 'pipe'] });

    const add = (row: string): void => {
      this.add(prefix + row);
      if (found.truncated) child.kill();
    };
    const lines = new LineSplitter(longestLine, add, add);
    child.stdout.on('data', (chunk: Buffer) => lines.write(chunk));
    const [[exitCode], errors] = await Promise.all([once(child, 'close'), readAll(child.stderr)]);

    if (found.truncated || exitCode === 0 || exitCode === 1) return;
    if (child.killed) throw new FoundryError('TIMEOUT', 'The search ran past 30 s.', 'Narrow it with glob.');
    if (/-e option|pcre/i.test(errors)) throw badPattern(pattern, errors.trim().split(': ').at(-1) ?? '');

    const message = `git grep failed: ${clip(errors.trim(), 1_000)}`;
    throw new FoundryError('UNAVAILABLE', message, 'Fix what git reports, then retry.');
  }

  private add(row: string): void {
    const { found } = this;
    const [file = '', line, column, text] = row.split('\0');
    if (text === undefined || found.truncated || this.finishedFiles.has(file)) return;

    const shown = excerpt(text.trimEnd(), Math.min(Number(column) - 1, text.length - 100), 200);
    const match = `${line}: ${shown.trim()}`;
    this.room -= JSON.stringify(match).length + (file in found.matches ? 1 : file.length + 8);
    found.truncated = found.count === this.request.most || this.room < 0;
    if (found.truncated) return;

    found.count++;
    found.matches[file] = [...(found.matches[file] ?? []), match];
  }
}

/** Searches with `git grep`, and stops it as soon as there are enough matches. */
export async function searchText(
  project: Folder,
  request: TextSearch,
  signal: AbortSignal,
): Promise<TextMatches> {
  if (request.pattern.includes('\0')) throw badPattern(request.pattern, 'it holds a NUL character');
  requireGit(project);

  const glob = request.glob ? parseGlob(project.root, request.glob) : allButOwnState;
  const search = new Search(request, signal);
  const checkouts = await checkoutsOf(project, signal);

  if (checkouts.length === 0) await search.inPlainFolder(project, glob);
  for (const checkout of checkouts) await search.inCheckout(checkout, glob);
  return search.found;
}
