import { readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ifPresent, makeFolder } from '../../platform/files.ts';
import { betweenGitUpdates, lastLook, requireKept } from '../../platform/git-updates.ts';
import { syncFolder } from '../../platform/replace-file.ts';
import { backUp, ignoredFolder, pruneBackups } from './backups.ts';
import type { Loaded, SpecCache } from './cache.ts';
import type { Draft } from './draft.ts';
import { rewriteJson } from './json/rewrite.ts';

/* The caller holds the spec's lock. Editors and git take none, so the file is looked at before and after. */

interface Place {
  /** The folder of all specs. */
  specs: string;
  path: string;
  /** The path as a message shows it. */
  name: string;
}

function holding(cache: SpecCache, path: string, bytes: Buffer): () => boolean {
  return () => ifPresent(() => cache.holds(path, bytes)) === true;
}

/** Returns what the file now holds. */
export async function saveDraft(
  cache: SpecCache,
  { specs, path, name }: Place,
  loaded: Loaded,
  draft: Draft,
): Promise<Buffer> {
  const { spec } = loaded;
  const backups = ignoredFolder(specs, spec.id);

  draft.rollUp();
  draft.setTop({ last_updated: draft.now });
  const written = rewriteJson(loaded, spec.document, draft.document);

  const beforeRename = (): void => {
    lastLook(specs, name, holding(cache, path, loaded.bytes));
    // Only now, because a new link changes the file's stamp.
    backUp(backups, path, draft.now);
  };

  removeAbandonedDrafts(dirname(path), spec.id);
  const saved = { ...written, spec: draft.finished(spec.folder) };
  await betweenGitUpdates(specs, () => cache.write(path, saved, beforeRename));
  pruneBackups(backups);

  await requireKept(specs, name, holding(cache, path, written.bytes));
  return written.bytes;
}

/** Moves the file, provided that it still holds the `bytes` on which the move was judged. */
export async function moveSpecFile(
  cache: SpecCache,
  { specs, path, name }: Place,
  bytes: Buffer,
  to: string,
): Promise<void> {
  makeFolder(dirname(to));
  await betweenGitUpdates(specs, () => {
    lastLook(specs, name, holding(cache, path, bytes));
    renameSync(path, to);
  });
  for (const each of [to, path]) syncFolder(dirname(each));
}

/** What a killed server was writing. Only the lock's holder writes one, so any that it finds is dead. */
function removeAbandonedDrafts(folder: string, id: string): void {
  for (const name of readdirSync(folder)) {
    if (name.startsWith(`.${id}.json.`) && name.endsWith('.tmp')) rmSync(join(folder, name), { force: true });
  }
}
