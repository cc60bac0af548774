import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FoundryError } from '../../../platform/errors.ts';
import { isRepository, revisionOf, tryGit } from '../../../platform/git.ts';
import { awaitGit, betweenGitUpdates, lastLook, stillHolding } from '../../../platform/git-updates.ts';
import { tryParseJson } from '../../../platform/json.ts';
import { replaceFile } from '../../../platform/replace-file.ts';
import { plainText } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { backUp, ignoredFolder } from '../backups.ts';
import { type Folder, fieldsOf, folders } from '../format.ts';
import { specsFolder } from '../location.ts';
import type { Spec } from '../spec.ts';
import { type SpecFile, SpecStore } from '../store.ts';
import { type Merged, mergeSpecFiles } from './driver.ts';
import { howToResolve } from './markers.ts';
import { areTwoSpecs } from './rivals.ts';
import { eachSide } from './values.ts';

/** The commit where the two files' histories parted, in a merge that is under way or committed. */
async function partingOf(project: Project, names: string[]): Promise<string | undefined> {
  const line = async (...args: string[]): Promise<string> => (await tryGit(project, args)).stdout.trim();
  const lastChange = (name: string): Promise<string> => line('rev-list', '-1', 'HEAD', '--', name);

  const tips = (await revisionOf(project, 'MERGE_HEAD'))
    ? ['HEAD', 'MERGE_HEAD']
    : await Promise.all(names.map(lastChange));
  const fork = await line('merge-base', ...tips);

  // A copy that was restored later does not descend from the other, and would seem to undo its work.
  return fork && !tips.includes(fork) ? fork : undefined;
}

/** The spec's text at `revision`, in whichever folder it lay. */
async function textAt(project: Project, revision: string, id: string): Promise<string | undefined> {
  for (const folder of folders) {
    const name = project.use(SpecStore).nameOf({ id, folder });
    const { exitCode, stdout } = await tryGit(project, ['cat-file', 'blob', `${revision}:./${name}`]);
    if (exitCode === 0) return stdout;
  }
  return undefined;
}

function savedAt(document: unknown): number {
  return Date.parse(plainText(fieldsOf(document).last_updated));
}

/** The version that both copies come from. Without one it is empty, and whatever differs is kept or marked. */
async function baseOf(project: Project, copies: [Spec, Spec]): Promise<string> {
  if (!isRepository(project)) return '';

  const [{ id }] = copies;
  const staged = await textAt(project, ':1', id);
  if (staged) return staged;

  const names = copies.map((file) => project.use(SpecStore).nameOf(file));
  const parting = await partingOf(project, names);
  const base = (parting && (await textAt(project, parting, id))) || '';

  // A branch may have restored a copy from before it parted.
  const parted = savedAt(tryParseJson(base));
  return copies.some(({ document }) => savedAt(document) < parted) ? '' : base;
}

async function merged(project: Project, ours: Spec, theirs: Spec): Promise<Merged & { bytes: Buffer }> {
  const store = project.use(SpecStore);
  const base = await baseOf(project, [ours, theirs]);
  const scratch = mkdtempSync(join(project.localFolder('merges'), 'join-'));
  const files = eachSide((side) => join(scratch, side));

  try {
    writeFileSync(files.base, base);
    writeFileSync(files.ours, readFileSync(store.pathOf(ours)));
    writeFileSync(files.theirs, readFileSync(store.pathOf(theirs)));
    return { ...(await mergeSpecFiles(project, files)), bytes: readFileSync(files.ours) };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Open work is never filed away. */
function homeOf(copies: Spec[], { isClean, open }: Merged): Folder {
  const places = copies.map(({ folder }) => folder);
  if (isClean && open.length === 0) return folders.findLast((folder) => places.includes(folder)) ?? 'active';
  return places.includes('active') || places.includes('completed') ? 'active' : 'pending';
}

async function joinTwo(project: Project, copies: SpecFile[], dryRun?: boolean): Promise<string[]> {
  const store = project.use(SpecStore);
  const areUnchanged = stillHolding(copies.map((file) => store.pathOf(file)));
  const [theirs, ours] = copies.map((file) => store.read(file)) as [Spec, Spec];
  const both = `${store.nameOf(theirs)} and ${store.nameOf(ours)}`;

  if (areTwoSpecs(ours.document, theirs.document)) {
    const remediation = 'Nothing was written. Rename one file to an unused number, and set its spec_id.';
    throw new FoundryError('CONFLICT', `${both} are two different specs with one id.`, remediation);
  }

  const result = await merged(project, ours, theirs);
  const home = { id: ours.id, folder: homeOf([ours, theirs], result) };
  const done = [`Joined ${both} in ${store.nameOf(home)}.`, ...result.renumbered];

  if (!dryRun) {
    const now = new Date(project.now()).toISOString();
    const specs = specsFolder(project);
    const beforeRename = (): void => {
      lastLook(specs, `one of ${both}`, areUnchanged);
      for (const copy of copies)
        backUp(ignoredFolder(specs, copy.id), store.pathOf(copy), `${now}-${copy.folder}`);
    };

    await betweenGitUpdates(specs, () => replaceFile(store.pathOf(home), result.bytes, { beforeRename }));
    for (const copy of copies) if (copy.folder !== home.folder) rmSync(store.pathOf(copy));
  }
  if (result.isClean) return done;

  const message = dryRun ? `${both} conflict in places.` : `${done.join(' ')} They conflict in places.`;
  throw new FoundryError('CONFLICT', message, dryRun ? 'Without dry_run, those are marked.' : howToResolve);
}

/**
 * Makes one file of a spec that lies in two folders, and says what it did. Git leaves a spec so when one branch
 * files it and another edits it, if the move changed too much to be seen as a rename.
 */
export async function joinCopies(project: Project, id: string, dryRun?: boolean): Promise<string[]> {
  const store = project.use(SpecStore);
  await awaitGit(specsFolder(project));
  if (store.copiesOf(id).length < 2) return [];

  return store.locked(id, async () => {
    const copies = store.copiesOf(id);
    if (copies.length <= 2) return copies.length === 2 ? joinTwo(project, copies, dryRun) : [];

    const remediation =
      'Move all but two out of the specs folder, and bring them back one by one, each with a fix.';
    throw new FoundryError('CONFLICT', `${id} is in ${copies.length} folders.`, remediation);
  });
}
