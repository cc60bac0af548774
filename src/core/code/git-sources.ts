import { type Checkout, git, tryGit } from '../../platform/git.ts';
import { escapeRegExp } from '../../platform/text.ts';
import { languageOf } from './languages/index.ts';

export interface Listing {
  paths: string[];
  /** Those that `git grep` would not read from disk: untracked, or assumed unchanged. */
  unsearched: string[];
}

export async function listSources(checkouts: Checkout[], signal: AbortSignal): Promise<Listing> {
  const paths = new Set<string>();
  const unsearched = new Set<string>();
  const listings = await Promise.all(
    checkouts.map((checkout) => git(checkout, ['ls-files', '-zvco', '--exclude-standard'], { signal })),
  );

  for (const [index, { prefix }] of checkouts.entries()) {
    for (const row of listings[index]?.split('\0').filter(languageOf) ?? []) {
      const path = prefix + row.slice(2);
      paths.add(path);
      if (row[0] !== 'H') unsearched.add(path);
    }
  }
  return { paths: [...paths], unsearched: [...unsearched] };
}

/** The tracked source files that hold any of the words, or undefined if git could not say. */
export async function grepSources(
  checkouts: Checkout[],
  words: string[],
  signal: AbortSignal,
): Promise<string[] | undefined> {
  // Git makes a pass over each file for each pattern, so several words become one.
  const [syntax, input] =
    words.length === 1
      ? ['-wF', words[0]]
      : ['-P', `(?<![A-Za-z0-9_])(?:${words.map(escapeRegExp).join('|')})(?![A-Za-z0-9_])`];
  const args = ['grep', syntax, '-lz', '--no-color', '--no-full-name', '--no-recurse-submodules', '-f', '-'];

  const results = await Promise.all(checkouts.map((checkout) => tryGit(checkout, args, { input, signal })));
  if (results.length === 0 || results.some(({ exitCode }) => exitCode > 1)) return undefined;

  return checkouts.flatMap(({ prefix }, index) => {
    const paths = results[index]?.stdout.split('\0') ?? [];
    return paths.filter(languageOf).map((path) => prefix + path);
  });
}
