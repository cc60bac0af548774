import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FoundryError, systemCode } from './errors.ts';
import { ifPresent, makeFolder } from './files.ts';
import { isDead, startHeartbeat } from './heartbeat.ts';
import { processIdentity } from './process-table.ts';

/*
 * A lock is a folder, held while it contains a file named for its holder. Taking it is one rename of a
 * prepared folder, which succeeds only over an empty or absent one, so two waiters cannot both win.
 * Breaking it removes the dead holder's file by name, so a slow waiter cannot remove a newer holder's.
 */

export type Release = () => void;

/** Takes the lock at `path` if no live process holds it. `note` tells others what the holder is doing. */
export function tryLock(path: string, note = ''): Release | undefined {
  const holder = `${processIdentity()}-${process.hrtime.bigint()}`;
  const prepared = `${path}@${holder}`;

  try {
    makeFolder(prepared);
    writeFileSync(join(prepared, holder), note);
    if (!moveInto(prepared, path) && !(removeDeadHolders(path) && moveInto(prepared, path))) return undefined;
  } finally {
    rmSync(prepared, { recursive: true, force: true });
  }

  const claim = join(path, holder);
  const stopHeartbeat = startHeartbeat(claim);
  return () => {
    stopHeartbeat();
    rmSync(claim, { force: true });
  };
}

/** Runs `work` while holding the lock at `path`, waiting for it if need be. Not re-entrant. */
export async function withLock<Result>(
  path: string,
  work: () => Result | Promise<Result>,
  patienceMs = 30_000,
): Promise<Result> {
  const deadline = performance.now() + patienceMs;
  let release = tryLock(path);

  for (let attempt = 1; !release; attempt++) {
    if (performance.now() > deadline) {
      const message = `Another process has held the ${basename(path)} lock for ${patienceMs / 1000} s.`;
      throw new FoundryError('CONFLICT', message, 'Nothing was written. Retry when it has finished.');
    }
    await sleep(1 + Math.random() * Math.min(attempt, 20));
    release = tryLock(path);
  }

  try {
    return await work();
  } finally {
    release();
  }
}

/** The file of the lock's present holder, which contains its note. */
export function holderFile(path: string): string | undefined {
  const [holder] = ifPresent(() => readdirSync(path)) ?? [];
  return holder && join(path, holder);
}

export function isHeld(path: string): boolean {
  const claim = holderFile(path);
  return claim !== undefined && !isDead(basename(claim), claim);
}

function moveInto(prepared: string, path: string): boolean {
  try {
    renameSync(prepared, path);
    return true;
  } catch (error) {
    if (systemCode(error) === 'ENOTEMPTY' || systemCode(error) === 'EEXIST') return false;
    throw error;
  }
}

function removeDeadHolders(path: string): boolean {
  const claim = holderFile(path);
  if (!claim) return true;
  if (!isDead(basename(claim), claim)) return false;
  rmSync(claim, { force: true });

  const prefix = `${basename(path)}@`;
  for (const name of readdirSync(dirname(path))) {
    const abandoned = join(dirname(path), name);
    if (name.startsWith(prefix) && isDead(name.slice(prefix.length), abandoned)) {
      rmSync(abandoned, { recursive: true, force: true });
    }
  }
  return true;
}
