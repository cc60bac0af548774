import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { checkoutTop, gitFolder } from './checkout.ts';
import { FoundryError } from './errors.ts';
import { ifPresent } from './files.ts';

/*
 * A switch, merge or pull first checks that a file is unedited and replaces it some time later, so a write
 * in between would be lost. git takes none of our locks, but its own `index.lock` stands empty from before
 * the check until the last file is in place. A commit that waits for a hook or an editor has filled it.
 */

/** An empty lock older than this is taken for one that a killed git left. */
const patienceMs = 10_000;

/** Whether git may be updating the work tree that holds `folder`. */
function gitIsAtWork(folder: string): boolean {
  const top = checkoutTop(folder);
  const lock =
    top && ifPresent(() => statSync(join(gitFolder(top), 'index.lock'), { throwIfNoEntry: false }));
  return Boolean(lock && lock.size === 0 && Math.abs(Date.now() - lock.mtimeMs) <= patienceMs);
}

export async function awaitGit(folder: string): Promise<void> {
  while (gitIsAtWork(folder)) await sleep(2);
}

class GitAtWork extends Error {}

/** For the last moment before a write under `betweenGitUpdates`. */
export function yieldToGit(folder: string): void {
  if (gitIsAtWork(folder)) throw new GitAtWork();
}

/** Returns a test of whether the files still hold what they do now. */
export function stillHolding(paths: string[]): () => boolean {
  const read = (): unknown => paths.map((path) => ifPresent(() => readFileSync(path)));
  const before = read();
  return () => isDeepStrictEqual(read(), before);
}

/** For the last moment before the file `name` is replaced. A rename just after git's update would undo that unseen. */
export function lastLook(folder: string, name: string, isUnchanged: () => boolean): void {
  yieldToGit(folder);
  if (!isUnchanged()) throw changedMeanwhile(name);
}

export function changedMeanwhile(name: string): FoundryError {
  return new FoundryError(
    'CONFLICT',
    `Another program changed ${name} meanwhile.`,
    'Nothing was written. Call again.',
  );
}

/** Runs `write`, and runs it again once git has finished if it yielded. */
export async function betweenGitUpdates<Result>(folder: string, write: () => Result): Promise<Result> {
  for (;;) {
    try {
      return write();
    } catch (error) {
      if (!(error instanceof GitAtWork)) throw error;
      await awaitGit(folder);
    }
  }
}

/** Refuses to acknowledge a write to the file `name` that does not stand. Any later git sees it as an edit. */
export async function requireKept(folder: string, name: string, stands: () => boolean): Promise<void> {
  await awaitGit(folder);
  if (stands()) return;

  const message = `git or an editor replaced ${name} just as it was written.`;
  throw new FoundryError('CONFLICT', message, 'Read it again, and repeat the call if its change is missing.');
}
