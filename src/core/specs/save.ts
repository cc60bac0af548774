import { readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FoundryError } from '../../platform/errors.ts';
import { ifPresent, makeFolder } from '../../platform/files.ts';
import { betweenGitUpdates, requireKept, yieldToGit } from '../../platform/git-updates.ts';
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

export async function saveDraft(
  cache: SpecCache,
  { specs, path, name }: Place,
  loaded: Loaded,
  draft: Draft,
): Promise<void> {
  const { spec } = loaded;
  const backups = ignoredFolder(specs, spec.id);
  const holds = (bytes: Buffer): boolean => ifPresent(() => cache.holds(path, bytes)) === true;

  draft.rollUp();
  draft.setTop({ last_updated: draft.now });
  const written = rewriteJson(loaded, spec.document, draft.document);

  // A rename just after git's update would undo that unseen, so the last look comes when the slow part is done.
  const beforeRename = (): void => {
    yieldToGit(specs);

    if (!holds(loaded.bytes)) {
      const message = `Another program changed ${name} meanwhile.`;
      throw new FoundryError('CONFLICT', message, 'Nothing was written. Call again.');
    }
    // Only now, because a new link changes the file's stamp.
    backUp(backups, path, draft.now);
  };

  removeAbandonedDrafts(dirname(path), spec.id);
  const saved = { ...written, spec: draft.finished(spec.folder) };
  await betweenGitUpdates(specs, () => cache.write(path, saved, beforeRename));
  pruneBackups(backups);

  await requireKept(specs, name, () => holds(written.bytes));
}

export function moveSpec(from: string, to: string): void {
  makeFolder(dirname(to));
  renameSync(from, to);
  for (const path of [to, from]) syncFolder(dirname(path));
}

/** What a killed server was writing. Only the lock's holder writes one, so any that it finds is dead. */
function removeAbandonedDrafts(folder: string, id: string): void {
  for (const name of readdirSync(folder)) {
    if (name.startsWith(`.${id}.json.`) && name.endsWith('.tmp')) rmSync(join(folder, name), { force: true });
  }
}
