import { join } from 'node:path';
import type { Environment } from '../../platform/programs.ts';
import { realPath } from './paths.ts';

/**
 * Installers that keep toolchains and packages under the home folder: the variable that moves the folder,
 * its usual place, and the parts to show. The rest stays hidden, since credentials lie beside those parts.
 */
const installers: [variable: string, usual: string, parts: string[]][] = [
  ['RUSTUP_HOME', '.rustup', ['toolchains', 'settings.toml']],
  ['CARGO_HOME', '.cargo', ['bin', 'registry', 'git/db', 'git/checkouts']],
  ['PYENV_ROOT', '.pyenv', ['bin', 'libexec', 'plugins', 'pyenv.d', 'shims', 'version', 'versions']],
  ['RBENV_ROOT', '.rbenv', ['bin', 'libexec', 'plugins', 'rbenv.d', 'shims', 'version', 'versions']],
  ['NVM_DIR', '.nvm', ['alias', 'nvm.sh', 'nvm-exec', 'versions']],
  ['VOLTA_HOME', '.volta', ['bin', 'tools', 'layout.v3', 'layout.v4']],
  ['ASDF_DATA_DIR', '.asdf', ['bin', 'installs', 'lib', 'plugins', 'shims']],
  ['MISE_DATA_DIR', '.local/share/mise', ['installs', 'plugins', 'shims']],
  ['COREPACK_HOME', '.cache/node/corepack', ['.']],
  ['UV_PYTHON_INSTALL_DIR', '.local/share/uv/python', ['.']],
  ['PYTHONUSERBASE', '.local', ['lib']],
  ['GOMODCACHE', 'go/pkg/mod', ['.']],
];

export interface Installed {
  /** The installer's own folder, of which only `paths` may be shown. */
  folder: string;
  paths: string[];
  /** The sandbox has another home folder, so the installer must be told where its own is. */
  variable: string;
}

export function installedUnderHome(env: Environment): Installed[] {
  return installers.flatMap(([variable, usual, parts]) => {
    const named = env[variable] || (env.HOME && join(env.HOME, usual));
    const folder = named && realPath(named);
    if (!folder) return [];

    return [{ variable, folder, paths: parts.map((part) => join(folder, part)) }];
  });
}
