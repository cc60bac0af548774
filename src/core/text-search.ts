import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text as readAll } from 'node:stream/consumers';
import { FoundryError } from '../platform/errors.ts';
import { resolveInside } from '../platform/files.ts';
import {
  type Folder,
  generatedFolders,
  git,
  gitFlags,
  hasSubmodules,
  isRepository,
} from '../platform/git.ts';
import { LineSplitter } from '../platform/lines.ts';
import { largestPage } from '../platform/paging.ts';
import { badPattern } from '../platform/pattern.ts';
import { findProgram } from '../platform/programs.ts';
import { excerpt } from '../platform/text.ts';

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

/** A glob as agents write it: `*.c` and `src` match at any depth, `{a,b}` is either, and `!` excludes. */
function pathspecsOf(root: string, glob: string): string[] {
  const [, negated, before = '', choices, after = ''] = glob.match(/^(!?)([^{]*)(?:\{([^}]*)\})?(.*)/s) ?? [];

  return (choices?.split(',') ?? ['']).flatMap((choice) => {
    const written = (before + choice + after).replace(/^\.\/|\/$/g, '');
    const path = resolveInside(root, written).slice(root.length + 1) || '*';
    const anywhere = written.includes('/') ? path : `**/${path}`;
    return [anywhere, `${anywhere}/**`].map((each) => `:(glob${negated ? ',exclude' : ''})${each}`);
  });
}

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
  project: Folder,
  pattern: string,
  scope: string[],
  collector: Collector,
  signal: AbortSignal,
): Promise<void> {
  const format = ['-I', '-n', '--column', '-z', '--no-color', '--no-full-name', '--no-recurse-submodules'];
  const args = [...gitFlags, 'grep', ...format, '-P', '-e', pattern, ...scope];
  const options = { cwd: project.root, env: project.env, signal, timeout: searchForMs };
  const child = spawn('git', args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });

  const add = (row: string): void => {
    collector.add(row);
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

/** Searches with `git grep`, and stops it as soon as there are enough matches. */
export async function searchText(
  project: Folder,
  { pattern, glob, most }: TextSearch,
  signal: AbortSignal,
): Promise<TextMatches> {
  if (pattern.includes('\0')) throw badPattern(pattern, 'it holds a NUL character');
  if (!findProgram('git', project.env))
    throw new FoundryError('UNAVAILABLE', 'git is not on PATH.', 'Install git.');

  const pathspecs = glob ? pathspecsOf(project.root, glob) : [];
  const collector = new Collector(most);
  const search = (...scope: string[]): Promise<void> => grep(project, pattern, scope, collector, signal);

  if (!isRepository(project)) {
    const skipped = generatedFolders.map((folder) => `:(glob,exclude)**/${folder}/**`);
    await search('--no-index', '--exclude-standard', '--', ...pathspecs, ...skipped);
    return collector.found;
  }

  // `--untracked` passes over submodules, and tracked files that an ignore rule matches.
  const [forced] = await Promise.all([
    git(project, ['ls-files', '--cached', '--ignored', '--exclude-standard', '--', ...pathspecs]),
    search('--untracked', '--', ...pathspecs),
  ]);

  if ((forced || hasSubmodules(project)) && !collector.found.truncated) {
    collector.finishedFiles = new Set(Object.keys(collector.found.matches));
    await search('--recurse-submodules', '--', ...pathspecs);
  }
  return collector.found;
}
