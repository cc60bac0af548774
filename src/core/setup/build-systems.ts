import { FoundryError, messageOf } from '../../platform/errors.ts';
import { isRecord } from '../../platform/schema.ts';
import { shellLine } from '../../platform/text.ts';

/** Reads a file of the project; undefined when there is none. */
export type ReadFile = (path: string) => string | undefined;

export interface Step {
  recipe: string;
  command: string;
  /** What to add to the command so that it takes the recipe's arguments. */
  passing?: string;
  /** What the command is known to run, which the gate could not see from the justfile. */
  hidden?: string;
  /** The folders that it writes besides its system's, as lines of `.gitignore`. */
  outputs?: string[];
}

const rest = ' "$@"';

function plain(commands: Record<string, string>): Step[] {
  return Object.entries(commands).map(([recipe, line]) => ({
    recipe,
    command: line.replace(rest, ''),
    passing: line.endsWith(rest) ? rest : undefined,
  }));
}

function npmScripts(read: ReadFile): Record<string, unknown> {
  try {
    const manifest: unknown = JSON.parse(read('package.json') ?? '{}');
    return isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
  } catch (error) {
    throw new FoundryError('INVALID_FORMAT', `package.json: ${messageOf(error)}`, 'Fix it and retry.');
  }
}

/** Arguments land at the end of a script, where a step such as a size check would take them for its own. */
function takesArguments(script: string): boolean {
  const steps = script.split(/&&|\|\|?|;/);
  return steps.length === 1 || /\b(?:jest|vitest|mocha|ava|tap)\b|--test\b/.test(steps.at(-1) ?? '');
}

function coverageFolders(script: string): string[] {
  if (/\bnyc\b/.test(script)) return ['/.nyc_output/', '/coverage/'];
  return /\bc8\b|--coverage\b/.test(script) ? ['/coverage/'] : [];
}

function npmSteps(read: ReadFile): Step[] {
  const scripts = npmScripts(read);
  const locks = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' };
  const runner = Object.entries(locks).find(([, lock]) => read(lock) !== undefined)?.[0] ?? 'npm';
  const passing = runner === 'npm' ? ` --${rest}` : rest;
  const isHook = (name: string): boolean =>
    /^(?:prepare|prepublishOnly|version|(?:pre|post)(?:install|pack|publish|version))$/.test(name) ||
    Object.hasOwn(scripts, name.match(/^(?:pre|post)(.+)/)?.[1] ?? '');

  return Object.entries(scripts)
    .filter(
      ([name, script]) =>
        /^[A-Za-z][\w:./-]*$/.test(name) && !isHook(name) && !/no test specified/.test(String(script)),
    )
    .map(([name, script]) => ({
      recipe: name,
      command: shellLine([runner, 'run', name]),
      passing: takesArguments(String(script)) ? passing : undefined,
      hidden: [scripts[`pre${name}`], script, scripts[`post${name}`]].join('\n'),
      outputs: coverageFolders(String(script)),
    }));
}

const notBuilding = /^(?:help|usage|list|info|test|check|lint|clean|install|flash|init|setup)$/;

/** Plain `make` runs the default goal, which often prints help, or is another name for one that does. */
function makeBuild(text: string): Record<string, string> {
  const named = text.match(/^\.DEFAULT_GOAL\s*[:?]?=\s*(\S+)/m);
  const first = text.match(/^([^\s.#:=][^:=\n]*):(?!:?=)[ \t]*(?:([\w-]+)[ \t]*$(?!\n\t))?/m);
  const goals = (named ?? first ?? []).slice(1);

  if (!goals.some((goal = '') => notBuilding.test(goal.trim()))) return { build: 'make' };
  return !goals.includes('all') && /^all[ \t]*:/m.test(text) ? { build: 'make all' } : {};
}

function makeSteps(read: ReadFile): Step[] {
  const text = (read('GNUmakefile') ?? read('makefile') ?? read('Makefile'))?.replaceAll('\r\n', '\n');
  if (text === undefined) return [];

  const phony = [...text.replaceAll('\\\n', ' ').matchAll(/^\.PHONY\s*:(.*)/gm)].flatMap(([, names = '']) =>
    names.split(/\s+/),
  );
  const wanted = [...phony, 'build', 'test', 'check', 'lint', 'coverage', 'clean', 'flash'];
  const rules = [...text.matchAll(/^([A-Za-z][\w-]*)[ \t]*:(?!:?=).*((?:\n\t.*)*)/gm)];
  const steps = rules
    .filter(([, name = '']) => wanted.includes(name) && name !== 'all')
    .map(([, name = '', body]) => ({ recipe: name, command: `make ${name}`, hidden: body }));

  const hasTarget = (name: string): boolean => steps.some(({ recipe }) => recipe === name);
  const build = hasTarget('build') ? [] : plain(makeBuild(text));
  // By GNU convention, `check` runs the tests.
  return [
    ...build,
    ...steps.map((step) =>
      step.recipe === 'check' && !hasTarget('test') ? { ...step, recipe: 'test' } : step,
    ),
  ];
}

function usesPytest(read: ReadFile): boolean {
  const settings = [
    'pyproject.toml',
    'setup.cfg',
    'tox.ini',
    'setup.py',
    'requirements.txt',
    'requirements-dev.txt',
  ];
  const marks = ['pytest.ini', 'conftest.py', 'tests/conftest.py'];
  return (
    marks.some((file) => read(file) !== undefined) || settings.some((file) => read(file)?.includes('pytest'))
  );
}

function when(files: string[], commands: Record<string, string>): (read: ReadFile) => Step[] {
  return (read) => (files.some((file) => read(file) !== undefined) ? plain(commands) : []);
}

interface BuildSystem {
  name: string;
  /** Of the systems in one family, only the first found is used: they would build the same sources. */
  family?: string;
  /** The folder that its steps write, as a line of `.gitignore`. */
  output?: string;
  steps: (read: ReadFile) => Step[];
}

export const buildSystems: BuildSystem[] = [
  { name: 'npm scripts', steps: npmSteps },
  {
    name: 'Cargo',
    output: '/target/',
    steps: when(['Cargo.toml'], {
      build: `cargo build${rest}`,
      test: `cargo test${rest}`,
      lint: 'cargo clippy --all-targets -- -D warnings',
      'fmt-check': 'cargo fmt --check',
    }),
  },
  {
    name: 'Go',
    steps: when(['go.mod'], { build: 'go build ./...', test: `go test ./...${rest}`, lint: 'go vet ./...' }),
  },
  {
    name: 'pytest',
    output: '__pycache__/',
    steps: (read) => {
      const runner = read('uv.lock') === undefined ? 'python3 -m pytest' : 'uv run pytest';
      return usesPytest(read) ? plain({ test: runner + rest }) : [];
    },
  },
  {
    name: 'PlatformIO',
    output: '/.pio/',
    family: 'C',
    steps: when(['platformio.ini'], {
      build: `pio run${rest}`,
      flash: 'pio run --target upload',
      'hil-test': `pio test${rest}`,
    }),
  },
  {
    name: 'west',
    output: '/build/',
    family: 'C',
    steps: when(['west.yml', 'prj.conf'], { build: `west build${rest}`, flash: 'west flash' }),
  },
  {
    name: 'CMake',
    output: '/build/',
    family: 'C',
    steps: when(['CMakeLists.txt'], {
      build: 'cmake -S . -B build && cmake --build build',
      test: `cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure --no-tests=error${rest}`,
    }),
  },
  { name: 'Make', family: 'C', steps: makeSteps },
];
