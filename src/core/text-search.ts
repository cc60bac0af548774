import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text as readAll } from 'node:stream/consumers';
import { FoundryError } from '../platform/errors.ts';
import { resolveInside } from '../platform/files.ts';
import { generatedFolders, gitFlags, isRepository } from '../platform/git.ts';
import { LineSplitter } from '../platform/lines.ts';
import { largestPage } from '../platform/paging.ts';
import { badPattern } from '../platform/pattern.ts';
import { findProgram } from '../platform/programs.ts';
import { excerpt } from '../platform/text.ts';
import type { Project } from './project.ts';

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

function grepArguments(project: Project, { pattern, glob }: TextSearch): string[] {
  const inRepository = isRepository(project);
  const scope = inRepository ? ['--untracked'] : ['--no-index', '--exclude-standard'];
  const skipped = inRepository ? [] : generatedFolders.map((folder) => `:(glob,exclude)**/${folder}/**`);
  const format = ['-I', '-n', '--column', '-z', '--no-color', '--no-full-name', '--no-recurse-submodules'];

  return [
    ...gitFlags,
    'grep',
    ...scope,
    ...format,
    '-P',
    '-e',
    pattern,
    '--',
    ...(glob ? pathspecsOf(project.root, glob) : []),
    ...skipped,
  ];
}

/** Searches with `git grep`, and stops it as soon as there are enough matches. */
export async function searchText(
  project: Project,
  search: TextSearch,
  signal: AbortSignal,
): Promise<TextMatches> {
  if (search.pattern.includes('\0')) throw badPattern(search.pattern, 'it holds a NUL character');
  if (!findProgram('git', project.env))
    throw new FoundryError('UNAVAILABLE', 'git is not on PATH.', 'Install git.');

  const options = { cwd: project.root, env: project.env, signal, timeout: searchForMs };
  const grep = spawn('git', grepArguments(project, search), {
    ...options,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const found: TextMatches = { matches: Object.create(null), count: 0, truncated: false };
  let room = largestPage;

  const add = (row: string): void => {
    const [file = '', line, column, text] = row.split('\0');
    if (text === undefined || found.truncated) return;

    const match = `${line}: ${excerpt(text.trimEnd(), Math.min(Number(column) - 1, text.length - 100), 200).trim()}`;
    room -= JSON.stringify(match).length + (file in found.matches ? 1 : file.length + 8);
    found.truncated = found.count === search.most || room < 0;

    if (found.truncated) grep.kill();
    else if (++found.count && !found.matches[file]?.push(match)) found.matches[file] = [match];
  };

  const lines = new LineSplitter(longestLine, add, add);
  grep.stdout.on('data', (chunk: Buffer) => lines.write(chunk));
  const [[exitCode], errors] = await Promise.all([once(grep, 'close'), readAll(grep.stderr)]);

  if (found.truncated || exitCode === 0 || exitCode === 1) return found;
  if (grep.killed) throw new FoundryError('TIMEOUT', 'The search ran past 30 s.', 'Narrow it with glob.');
  if (/-e option|pcre/i.test(errors))
    throw badPattern(search.pattern, errors.trim().split(': ').at(-1) ?? '');
  throw new FoundryError(
    'UNAVAILABLE',
    `git grep failed: ${errors.trim()}`,
    'Fix what git reports, then retry.',
  );
}
