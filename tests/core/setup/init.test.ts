import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { insertMember, parseJsonWithComments } from '../../../src/core/setup/json-insert.ts';
import { parseToml } from '../../../src/platform/toml/parse.ts';
import { RawClient } from '../../support/client.ts';
import { seeded } from '../../support/random.ts';
import { repository } from '../../support/repository.ts';

const clients = {
  'claude-code': [
    '.mcp.json',
    'mcpServers',
    '{"mcpServers":{"other":{"command":"x"}},"big":12345678901234567890}',
  ],
  cursor: ['.cursor/mcp.json', 'mcpServers', '\ufeff{\r\n\t"mcpServers": {}\r\n}\r\n'],
  vscode: [
    '.vscode/mcp.json',
    'servers',
    '// mine\n{\n  "inputs": [{"servers": {}}], /* "servers": { */\n  "servers": {\n    "a": {},\n  },\n}\n',
  ],
  gemini: ['.gemini/settings.json', 'mcpServers', '{"theme": "http://dark"}'],
  codex: ['.codex/config.toml', 'mcp_servers', '# mine\n[mcp_servers.other]\ncommand = "x"'],
};

function keepsEveryCharacter(before, after) {
  let kept = 0;
  for (const character of after) if (character === before[kept]) kept++;
  return kept === before.length;
}

for (const [client, [file, section, before]] of Object.entries(clients)) {
  test(`init adds a working entry for ${client}, once, and loses nothing`, async (t) => {
    const repo = repository(t, { [file]: before });

    assert.equal((await repo.cli(['init', '--client', client])).code, 0);
    const after = repo.read(file);
    assert.ok(keepsEveryCharacter(before, after));

    assert.match((await repo.cli(['init'])).stdout, /already has an entry/);
    assert.equal(repo.read(file), after);

    const { command, args } = (file.endsWith('toml') ? parseToml(after) : parseJsonWithComments(after))[
      section
    ].foundry;
    const server = new RawClient([command, ...args], {
      cwd: args.includes('--root') ? '/' : repo.root,
      env: {},
    });
    t.after(() => server.close());
    assert.equal(
      (await server.callTool('server', { action: 'capabilities' })).structuredContent.data.root,
      repo.root,
    );
  });
}

test('a config that cannot be read is reported and left alone', async (t) => {
  for (const before of ['{"mcpServers": {', '{"mcpServers": []}', '{"mcpServers": null}']) {
    const repo = repository(t, { '.mcp.json': before });

    const { code, stderr } = await repo.cli(['init']);

    assert.deepEqual([code, repo.read('.mcp.json')], [1, before]);
    assert.match(stderr, /^INVALID_FORMAT: .mcp.json/);
  }
});

test('a member goes into any layout of JSON with comments', () => {
  for (let seed = 0; seed < 500; seed++) {
    const { pick, some } = seeded(seed);
    const gap = () => some(2, () => pick([' ', '\n', '\r\n', '// "s": {\n', '/* }, */'])).join('');
    const value = (depth) => (depth > 2 ? pick(['1', '"// {"', '"\\""', '[1,]']) : table(depth + 1));
    const table = (depth) => {
      const members = some(3, (index) => `${gap()}"${'sab'[index]}"${gap()}:${gap()}${value(depth)}`);
      return `{${members.join(',')}${members.length > 0 ? pick(['', ',']) : ''}${gap()}}`;
    };
    const before = gap() + table(1) + gap();

    const after = insertMember(before, 's', 'new', { a: [1] });

    assert.deepEqual(parseJsonWithComments(after).s.new, { a: [1] }, before);
    assert.ok(keepsEveryCharacter(before, after), before);
  }
});

const projects = {
  npm: [
    { 'package.json': '{"scripts":{"test:unit":"x","pretest:unit":"y","ship":"npm publish","version":"z"}}' },
    ['ship!', 'test-unit'],
  ],
  Cargo: [{ 'Cargo.toml': '' }, ['build', 'fmt-check', 'lint', 'test']],
  Go: [{ 'go.mod': '' }, ['build', 'lint', 'test']],
  pytest: [{ 'pyproject.toml': '[tool.pytest.ini_options]' }, ['test']],
  Make: [
    { Makefile: '.PHONY: all put\nall:\nX := 1\ncheck: all\n\t./t\nput:\n\tavrdude\n' },
    ['build', 'put!', 'test'],
  ],
  'pytest and a Makefile that wraps it': [
    { 'pytest.ini': '', Makefile: 'PYTHON=python\ndefault: help\n\nhelp:\n\t@echo\ntest:\n\ttox\n' },
    ['make-test', 'test'],
  ],
  'a Makefile whose check is its test': [
    { Makefile: 'all:\ncheck: test\ntest:\n\t./t\n' },
    ['build', 'test'],
  ],
  'a Makefile whose check is not its test': [
    { Makefile: 'all:\ncheck:\n\tcppcheck .\ntest:\n\t./t\n' },
    ['build', 'check', 'test'],
  ],
  'a generated Makefile': [
    { Makefile: '# Generated from Makefile.in by configure.\n.PHONY: tags\nall:\ntags:\ncheck:\ntest:\n' },
    ['build', 'test'],
  ],
  'configured Autotools': [
    { 'configure.ac': '', 'Makefile.am': '', 'config.status': '', Makefile: '.PHONY: CTAGS\nCTAGS:\n' },
    ['build', 'test'],
  ],
  'no Python project, though it has a script': [{ 'tests/test_a.py': 'def test_a(): pass\n' }, []],
  CMake: [{ 'CMakeLists.txt': '', Makefile: 'clean:\n' }, ['build', 'test']],
  PlatformIO: [{ 'platformio.ini': '' }, ['build', 'flash!', 'hil-test!']],
  west: [{ 'prj.conf': '', 'CMakeLists.txt': '' }, ['build', 'flash!']],
  nothing: [{}, []],
};

for (const [system, [files, expected]] of Object.entries(projects)) {
  test(`init writes a justfile from ${system}, with what is dangerous gated`, async (t) => {
    const repo = repository(t, files);

    await repo.cli(['init']);

    const { recipes } = (await repo.cli(['list_recipes'])).json.data;
    assert.deepEqual(
      recipes.map(({ name, gated }) => name + (gated ? '!' : '')),
      expected,
    );
  });
}

test('init has git ignore what a coverage tool writes', async (t) => {
  const repo = repository(t, { 'package.json': '{"scripts":{"test":"nyc tape","unit":"jest --coverage"}}' });
  await repo.cli(['init']);
  assert.equal(repo.read('.gitignore'), '/.nyc_output/\n/coverage/\n');
});

test('init leaves an existing justfile alone', async (t) => {
  const repo = repository(t, { Justfile: 'mine:\n', 'go.mod': '' });
  await repo.cli(['init']);
  assert.equal(repo.git('status', '--porcelain', '--', '*ustfile'), '');
});

test('doctor says what is missing and how to get it', async (t) => {
  const repo = repository(t);

  const bare = await repo.cli(['doctor'], { env: { PATH: '', FOUNDRY_MCP_JUST: '/nowhere' } });
  assert.equal(bare.code, 1);
  assert.match(
    bare.stdout,
    /PROBLEM git: .*Install.*\nPROBLEM just: .*Install just.*\nPROBLEM justfile: .*foundry-mcp init/,
  );

  await repo.cli(['init']);
  assert.match((await repo.cli(['doctor'])).stdout, /PROBLEM justfile: It has no recipes/);

  repo.write({ justfile: 'test:\n', 'foundry-mcp.toml': '[apps]\nbuild = "tset {app}"' });
  assert.match((await repo.cli(['doctor'])).stdout, /PROBLEM justfile: .*Did you mean test/);

  repo.write({ 'foundry-mcp.toml': '' });
  assert.equal((await repo.cli(['doctor'])).code, 0);
});

test('init has git ignore what its recipes write, unless git ignores or tracks it', async (t) => {
  const ignoredAfter = async (files) => {
    const repo = repository(t, { 'CMakeLists.txt': '', ...files });
    await repo.cli(['init']);
    return repo.read('.gitignore');
  };

  assert.equal(await ignoredAfter({ '.gitignore': '*.o' }), '*.o\n/build/\n');
  assert.equal(await ignoredAfter({ '.gitignore': 'build*/\n' }), 'build*/\n');
  assert.equal(await ignoredAfter({ '.gitignore': '', 'build/flags.cmake': '' }), '');
});

async function justfileFrom(t, files) {
  const repo = repository(t, files);
  await repo.cli(['init']);
  return repo.read('justfile');
}

test("build is make's default goal only if that builds", async (t) => {
  const build = async (Makefile) => (await justfileFrom(t, { Makefile })).match(/^build:\n +(.*)/m)?.[1];

  assert.equal(await build('app.elf: main.o\n\tcc\nhelp:\n'), 'make');
  assert.equal(await build('.DEFAULT_GOAL := help\nall:\nhelp:\n'), 'make all');
  assert.equal(await build('all: help\nhelp:\n'), undefined);
  assert.equal(await build('install:\n\tpip install .\n'), undefined);
});

test('a recipe takes arguments only if they reach the program that they are for', async (t) => {
  const scripts = { test: 'jest && npm run size', unit: 'tsc && jest', lint: 'eslint' };

  const text = await justfileFrom(t, { 'package.json': JSON.stringify({ scripts }) });

  assert.deepEqual(text.match(/^[a-z].*:$/gm), ['test:', 'unit *args:', 'lint *args:']);
  assert.match(await justfileFrom(t, { 'pytest.ini': '', Makefile: 'test:\n\ttox\n' }), /^test \*args:/m);
});

test('a list is on one line if it fits, as Prettier has it', () => {
  const inserted = (args) => insertMember('', 'servers', 'foundry', { args, env: {} });

  assert.match(inserted(['a', 'b']), /\n {6}"args": \["a", "b"\],\n/);
  assert.match(inserted(['a'.repeat(61)]), /"args": \["a/);
  assert.match(inserted(['a'.repeat(62)]), /"args": \[\n {8}"a/);
});

test("init keeps Prettier away from Foundry's files, in a project that uses it", async (t) => {
  const repo = repository(t, { 'package.json': '{}', 'node_modules/prettier/index.js': '' });
  await repo.cli(['init']);
  assert.ok(!repo.has('.prettierignore'));

  repo.write({ 'package.json': '{"devDependencies": {"prettier": "3"}}' });
  await repo.cli(['init']);
  assert.match(repo.read('.prettierignore'), /^\/\.mcp\.json\n\/\.foundry\/\n.*\/specs\/active\/\n/s);
});

test('a file that init adds lines to keeps its bytes and its line ends', async (t) => {
  const repo = repository(t);
  const before = '\xef\xbb\xbf# g\xe9n\xe9r\xe9\r\ndist';
  repo.write({ '.prettierignore': Buffer.from(before, 'latin1') });
  await repo.cli(['init']);

  const after = readFileSync(join(repo.root, '.prettierignore'), 'latin1');
  assert.ok(after.startsWith(`${before}\r\n/.mcp.json\r\n`), after);

  repo.write({ '.prettierignore': 'dist\nIcon\r\r\n' });
  await repo.cli(['init']);
  assert.match(repo.read('.prettierignore'), /\n\/\.mcp\.json\n/);
});

test('where git refuses the repository, doctor fails, init writes nothing and the overview warns once', async (t) => {
  const repo = repository(t, { justfile: 'test:\n' });
  const options = { env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } };

  assert.match((await repo.cli(['doctor'], options)).stdout, /PROBLEM git: .*dubious ownership/);
  assert.match((await repo.cli(['init'], options)).stderr, /dubious ownership/);
  assert.ok(!repo.has('.mcp.json'));
  assert.equal((await repo.cli(['repo_overview'], options)).json.meta.warnings.length, 1);
});

test('an init that stops part way says what it had done', async (t) => {
  const { stderr } = await repository(t, { 'package.json': '{' }).cli(['init']);

  assert.match(stderr, /^INVALID_FORMAT: package\.json.*Done before that:\nAdded "foundry" to \.mcp\.json/s);
});

test('Python tests get the runner that finds them, and their caches are ignored', async (t) => {
  const cases = 'import unittest\nclass A(unittest.TestCase): pass\n';
  const layouts = [
    [{ 'tests/__init__.py': '', 'tests/test_a.py': cases }, 'unittest "$@"'],
    [{ 'test/test_a.py': cases }, 'unittest discover -s test'],
    [{ 'tox.ini': 'commands = {envpython} -m unittest -v' }, 'unittest "$@"'],
    [{ 'tests/test_a.py': cases, 'tests/test_b.py': 'def test_b(): pass\n' }, 'pytest "$@"'],
  ];

  for (const [files, command] of layouts) {
    const repo = repository(t, { 'setup.py': '', ...files });
    await repo.cli(['init']);

    assert.deepEqual(repo.read('justfile').match(/(?<=python3 -m ).*/g), [command]);
    assert.equal(repo.read('.gitignore'), '__pycache__/\n');
  }
});

test("a client's file that init creates stays out of git, and the user's own does not", async (t) => {
  const repo = repository(t, { 'app [1]/justfile': '', '.codex/config.toml': '' });
  repo.git('worktree', 'add', '../linked');
  repo.write({ '.cursor/mcp.json': '{}' });
  rmSync(join(repo.root, '.codex/config.toml'));
  const init = async (...args) => (await repo.cli(['init', ...args])).stdout;

  assert.match(await init('--client', 'claude-code'), /git ignores the file/);
  assert.match(await init('--client', 'claude-code', '--root', 'app [1]'), /git ignores the file/);
  assert.match(await init('--client', 'vscode', '--root', '../linked'), /git ignores the file/);
  assert.match(await init('--client', 'cursor'), /Do not commit/);
  assert.match(await init('--client', 'codex'), /Do not commit/);

  assert.equal(repo.git('ls-files', '-o', '--exclude-standard', '*.json'), '.cursor/mcp.json\n');
  assert.ok(!repo.has('.gitignore'));
});
