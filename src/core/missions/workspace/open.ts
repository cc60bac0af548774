import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkoutTop } from '../../../platform/checkout.ts';
import { type Folder, git } from '../../../platform/git.ts';
import type { Project } from '../../project.ts';
import type { Mission } from '../mission.ts';
import { inertFolder } from './git-folder.ts';
import { Workspace } from './workspace.ts';

const lockPatienceMs = 2_000;
const pollMs = 50;

/* Either way of making a workspace may follow one that was killed half-way, so each starts from nothing. */

async function addWorktree(project: Project, mission: Mission, base: string): Promise<string> {
  const repository = await inertFolder(project);
  const options = ['--quiet', '--force', '--force', '--no-checkout', '--detach'];
  const branch = `refs/heads/${mission.state.charter.branch}`;

  rmSync(mission.workspace, { recursive: true, force: true });
  await git(repository, ['worktree', 'add', ...options, mission.workspace, base]);

  // `worktree add -B` would refuse a branch that the half-made worktree had checked out.
  const worktree = { ...repository, root: mission.workspace };
  await git(worktree, ['update-ref', branch, base]);
  await git(worktree, ['symbolic-ref', 'HEAD', branch]);
  return (await git(worktree, ['rev-parse', '--absolute-git-dir'])).trim();
}

/** Git's own files are kept beside the workspace, where nothing that works in it can reach them. */
async function addRepository(project: Project, mission: Mission): Promise<string> {
  const gitFolder = join(mission.codeFolder, 'repository.git');
  for (const folder of [mission.workspace, gitFolder]) rmSync(folder, { recursive: true, force: true });
  mkdirSync(mission.workspace, { recursive: true });

  const folder = await inertFolder({ root: mission.workspace, env: project.env });
  const branch = `--initial-branch=${mission.state.charter.branch}`;
  await git(folder, ['init', '--quiet', '--template=', branch, `--separate-git-dir=${gitFolder}`]);
  await git(folder, ['commit', '--quiet', '--no-verify', '--allow-empty', '--message=Start']);
  return gitFolder;
}

/** Git leaves its locks when it is killed. One that outlived the last coordinator gets a moment to finish. */
async function freeLocks(checkout: Folder, branch: string): Promise<void> {
  const names = ['index', 'HEAD', 'ORIG_HEAD', `refs/heads/${branch}`];
  const paths = await git(checkout, ['rev-parse', ...names.flatMap((name) => ['--git-path', name])]);
  const locks = paths
    .trimEnd()
    .split('\n')
    .map((path) => resolve(checkout.root, `${path}.lock`));

  for (let waited = 0; waited < lockPatienceMs && locks.some(existsSync); waited += pollMs)
    await sleep(pollMs);
  for (const lock of locks) rmSync(lock, { force: true });
}

/** The mission's workspace, made if need be. */
export async function openWorkspace(project: Project, mission: Mission): Promise<Workspace> {
  const { gitFolder: known, charter } = mission.state;
  const { base } = charter;
  const gitFolder =
    known ?? (await (base ? addWorktree(project, mission, base) : addRepository(project, mission)));
  const checkout = await inertFolder({ root: mission.workspace, env: project.env }, gitFolder);

  if (known && mission.state.tasks.some(({ status }) => status === 'failed'))
    await freeLocks(checkout, charter.branch);
  if (!known) {
    if (base) await git(checkout, ['reset', '--hard', '--quiet'], { timeoutMs: 600_000 });
    await mission.record({ type: 'workspace_ready', git_folder: gitFolder });
  }
  const subfolder = base && relative(checkoutTop(project.root) ?? project.root, project.root);
  return new Workspace(checkout, gitFolder, subfolder);
}
