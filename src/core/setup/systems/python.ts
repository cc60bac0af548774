import { join } from 'node:path';
import { type Files, firstPresent, plain, rest, type Step } from './step.ts';

const settingsFiles = [
  'pyproject.toml',
  'setup.cfg',
  'tox.ini',
  'setup.py',
  'requirements.txt',
  'requirements-dev.txt',
];

function settingsMention({ read }: Files, words: string): boolean {
  return settingsFiles.some((file) => read(file)?.includes(words));
}

/** The folder of the tests and the text of the first few. A project in another language may have such scripts too. */
function findTests(files: Files): { folder: string; texts: string[] } | undefined {
  const { read, list } = files;
  if (!firstPresent(files, settingsFiles) && !list('.').some((name) => name.endsWith('.py')))
    return undefined;

  for (const folder of ['tests', 'test', '.']) {
    const names = list(folder).filter((name) => /^test\w*\.py$/.test(name));
    if (names.length > 0)
      return { folder, texts: names.slice(0, 20).map((name) => read(join(folder, name)) ?? '') };
  }
  return undefined;
}

export function pytestSteps(files: Files): Step[] {
  // unittest would pass over tests that are plain functions.
  const isWrittenForIt = (text: string): boolean =>
    /^(?:import|from) pytest\b/m.test(text) || (/^def test_/m.test(text) && !text.includes('unittest'));

  const isUsed =
    firstPresent(files, ['pytest.ini', 'conftest.py', 'tests/conftest.py']) ||
    settingsMention(files, 'pytest') ||
    findTests(files)?.texts.some(isWrittenForIt);
  const runner = firstPresent(files, ['uv.lock']) ? 'uv run pytest' : 'python3 -m pytest';
  return isUsed ? plain({ test: runner + rest }) : [];
}

export function unittestSteps(files: Files): Step[] {
  const { folder = '.', texts = [] } = findTests(files) ?? {};
  const hasCases = texts.some((text) => text.includes('unittest') && text.includes('TestCase'));
  if (!hasCases && !settingsMention(files, '-m unittest')) return [];

  // Discovery from the top enters only packages, and a named folder leaves no place for a test's name.
  const isReached = folder === '.' || firstPresent(files, [`${folder}/__init__.py`]);
  const python = firstPresent(files, ['uv.lock']) ? 'uv run python' : 'python3';
  return plain({ test: `${python} -m unittest${isReached ? rest : ` discover -s ${folder}`}` });
}
