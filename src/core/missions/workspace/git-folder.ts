import { type Folder, tryGit } from '../../../platform/git.ts';
import type { Environment } from '../../../platform/programs.ts';

/* Foundry runs git outside the sandbox, on files that a model wrote. So git must run nothing that they name. */

export const missionAuthor = 'mission@foundry.invalid';

const inertSettings = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'commit.gpgSign': 'false',
  'submodule.recurse': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'user.name': 'Foundry mission',
  'user.email': missionAuthor,
};

function settingVariables(settings: [string, string][]): Environment {
  const pairs = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(settings.length) };
}

/**
 * `folder`, with an environment in which git runs no hook and no filter.
 * With `gitFolder`, git does not look at the `.git` there either.
 */
export async function inertFolder({ root, env }: Folder, gitFolder?: string): Promise<Folder> {
  const kept = Object.entries(env).filter(
    ([name]) =>
      !name.startsWith('GIT_') || /^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH)$/.test(name),
  );
  const plain = {
    ...Object.fromEntries(kept),
    ...(gitFolder && { GIT_DIR: gitFolder, GIT_WORK_TREE: root }),
  };

  const { stdout } = await tryGit({ root, env: plain }, [
    'config',
    '-z',
    '--name-only',
    '--get-regexp',
    '^filter\\.',
  ]);
  const filters = stdout
    .split('\0')
    .filter(Boolean)
    .map((key): [string, string] => [key, key.endsWith('.required') ? 'false' : '']);

  return { root, env: { ...plain, ...settingVariables([...Object.entries(inertSettings), ...filters]) } };
}
