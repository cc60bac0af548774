import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { mainCheckout } from '../../platform/checkout.ts';
import { FoundryError } from '../../platform/errors.ts';
import type { Environment } from '../../platform/programs.ts';
import { quoted } from '../../platform/text.ts';
import { sandboxEnvironment } from './environment.ts';
import { frozenPaths } from './frozen.ts';
import { gitPaths } from './git-guard.ts';
import { hookFolders } from './git-hooks.ts';
import { installedUnderHome } from './installers.ts';
import { type Loan, packageLoans } from './packages.ts';
import { foldersAbove, holds, outermost, realPath } from './paths.ts';
import { systemPaths, toolchainPaths } from './toolchain.ts';

export interface Workplace {
  /** The top of a git work tree: the only folder that can be written. */
  workspace: string;
  /** The user's environment, which says where the toolchain is. Little of it is passed on. */
  env: Environment;
  /** Whose ignored package folders are lent. By default, the main checkout of a linked worktree. */
  checkout?: string;
  /** Files and folders of the workspace that cannot be changed, moved or removed. */
  frozen?: readonly string[];
  /** Programs that are not on PATH, such as the chosen `just`. The command's own needs no mention. */
  programs?: readonly string[];
  /** More absolute paths that can be read. */
  readable?: readonly string[];
  /** A loopback port to serve and call. Only macOS needs it: Bubblewrap has a loopback of its own. */
  port?: number;
}

/** What a sandbox shows, whichever program enforces it. Paths are the same inside as outside. */
export interface Layout {
  workspace: string;
  checkout: string;
  readable: string[];
  /** Folders that show nothing but the readable paths in them. What is written there is lost. */
  emptied: string[];
  locked: string[];
  loans: Loan[];
  env: Environment;
  port?: number;
}

/** Leaves out each path that a folder above it already shows. */
function withoutRepeats(shown: Set<string>, emptied: string[]): string[] {
  return [...shown].filter((path) => {
    const nearest = foldersAbove(path).find((folder) => shown.has(folder) || emptied.includes(folder));
    return nearest === undefined || !shown.has(nearest);
  });
}

function requireAbsolute(readable: readonly string[]): void {
  const relative = readable.find((path) => !isAbsolute(path));
  if (relative === undefined) return;

  const message = `sandbox.readable has ${quoted(relative)}, which is not an absolute path.`;
  throw new FoundryError('INVALID_SETTINGS', message, 'Write the whole path, without `~`.');
}

export async function layoutFor(program: string, place: Workplace): Promise<Layout> {
  const { env, frozen = [], readable = [], port } = place;
  requireAbsolute(readable);

  const workspace = realpathSync.native(place.workspace);
  const repository = gitPaths(workspace);
  const checkout = realpathSync.native(place.checkout ?? mainCheckout(workspace));
  const home = realPath(env.HOME ?? '/') ?? '/';
  const [loans, hooks] = await Promise.all([
    packageLoans(checkout, workspace, env),
    hookFolders(workspace, env),
  ]);

  // Sandboxed code can write links in the workspace, so nothing there may decide what is shown.
  const isOutside = (path: string): boolean =>
    isAbsolute(path) && !holds(workspace, resolve(path)) && !holds(workspace, realPath(path) ?? '');

  const installed = installedUnderHome(env).filter(({ folder }) => isOutside(folder) && !holds(folder, home));
  const programs = [program, ...(place.programs ?? []), process.execPath].filter(isOutside);
  const onPath = (env.PATH || '/usr/bin:/bin').split(delimiter).filter(isOutside);
  const folders = [...onPath, ...loans.map(({ source }) => join(source, 'bin'))];
  const personal = [home, realPath(join(home, '.local')) ?? home, checkout, workspace, tmpdir()];
  const toolchain = toolchainPaths({ folders, programs, installed, personal });

  const wanted = [...systemPaths(), ...toolchain, ...repository, ...readable].filter(isOutside);
  const shown = new Set(
    wanted.filter(realPath).flatMap((path) => [resolve(path), realpathSync.native(path)]),
  );

  // A home or a checkout can lie in a folder that is shown, as /usr/src/app does in a container.
  const covered = [home, checkout].filter((path) => foldersAbove(path).some((folder) => shown.has(folder)));
  const emptied = [...covered, ...installed.map(({ folder }) => folder)].filter(isOutside);

  return {
    workspace,
    checkout,
    readable: withoutRepeats(shown, emptied),
    emptied,
    locked: outermost([join(workspace, '.git'), ...frozenPaths(workspace, [...frozen, ...hooks])]),
    loans,
    env: sandboxEnvironment(env, [...new Set([...onPath, ...programs.map(dirname)])], installed),
    port,
  };
}
