import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isExecutable } from '../../platform/programs.ts';
import type { Installed } from './installers.ts';
import { foldersAbove, holds, namesIn, realPath } from './paths.ts';

const systemFolders = '/usr /bin /sbin /lib /lib32 /lib64 /nix/store /gnu/store /sys/devices/system/cpu';

/** `/etc` also holds keys, which root could read, so only what programs need to start is shown. */
const systemSettings =
  /^(?:alternatives|ld\.so\..*|passwd|group|hosts|nsswitch\.conf|localtime|timezone|os-release|mime\.types|protocols|services|fonts|chromium.*|java.*|python.*|perl)$/;

/** What a program in PREFIX/bin needs of PREFIX. Its `etc` and dotfiles are where tokens are kept. */
const prefixParts =
  /^(?:s?bin|lib(?:32|64|exec)?|include|share|conf|jmods|pyvenv\.cfg|conda-meta|Cellar|opt|\w+-(?:\w+-)?(?:linux|none|unknown)-\w+)$/;
/** Chrome and its kin keep their libraries and data beside the program. */
const browserMark = 'resources.pak';

const goParts = /^(?:pkg|src|go\.env|VERSION)$/;

export function systemPaths(): string[] {
  const settings = namesIn('/etc').filter((name) => systemSettings.test(name));
  return [...systemFolders.split(' '), '/etc/ssl/certs', ...settings.map((name) => join('/etc', name))];
}

export interface ToolchainSources {
  /** Folders of programs, as on PATH. */
  folders: string[];
  programs: string[];
  installed: Installed[];
  /** Folders that hold more than programs, such as the home folder: never shown, nor taken for a prefix. */
  personal: string[];
}

/** Each link on the way from `path` to a file, and that file. */
function linkChain(path: string): string[] {
  if (!lstatSync(path).isSymbolicLink()) return [path];
  return [path, ...linkChain(resolve(realPath(dirname(path)) ?? '/', readlinkSync(path)))];
}

/** The paths outside the system's folders that the given programs need in order to run. */
export function toolchainPaths({ folders, programs, installed, personal }: ToolchainSources): string[] {
  const system = systemPaths();
  const found = new Set(installed.flatMap(({ paths }) => paths));
  const isPersonal = (folder: string): boolean => personal.some((path) => holds(folder, path));

  const addFolder = (folder: string): void => {
    const real = realPath(folder);
    if (!real || isPersonal(real)) return;
    found.add(folder);

    const prefix = dirname(real);
    const isKnown = installed.some((installer) => installer.folder === prefix);
    if (basename(real) !== 'bin' || isKnown || isPersonal(prefix)) return;

    const names = namesIn(prefix);
    const parts = names.filter(
      (name) => prefixParts.test(name) || (names.includes('go.env') && goParts.test(name)),
    );
    for (const name of parts) found.add(join(prefix, name)).add(join(dirname(folder), name));
  };

  const addProgram = (program: string): void => {
    for (const path of isExecutable(program) ? linkChain(program) : []) {
      if (system.some((folder) => holds(folder, path))) continue;

      const packages = foldersAbove(path).findLast((folder) => basename(folder) === 'node_modules');
      found.add(packages ?? path);
      if (existsSync(join(dirname(path), browserMark))) addFolder(dirname(path));
      if (!packages && basename(dirname(path)) === 'bin' && !found.has(dirname(path)))
        addFolder(dirname(path));
    }
  };

  for (const folder of folders) addFolder(folder);
  for (const program of programs) addProgram(program);

  for (const folder of new Set(folders.flatMap((path) => realPath(path) ?? []))) {
    if (isPersonal(folder)) continue;

    const paths = namesIn(folder).map((name) => join(folder, name));
    const links = paths.filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
    for (const link of links) addProgram(link);
  }
  return [...found];
}
