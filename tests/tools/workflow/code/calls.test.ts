import assert from 'node:assert/strict';
import { test } from 'node:test';
import { repository, scenario } from '../../../support/repository.ts';
import { callersOf } from './callers-of.ts';

const firmware = {
  'led.c': 'static void init(void) {}\nvoid toggle(void) { init(); write_pin(1); }\n',
  'main.c': `static void init(void) { on_tick(toggle); }
void blink(int n) { toggle(); if (n) blink(n - 1); }
int main(void) {
  init(); // toggle();
  blink(puts("toggle()"));
  reset();
}
`,
  'a/reset.c': 'void reset(void) { halt(); }\nvoid halt(void) {}\n',
  'b/reset.c': 'void reset(void) {}\n',
};

test('callers gives calls, then references, and deeper levels on request', async (t) => {
  const { foundry } = await scenario(t, firmware);

  assert.deepEqual(await callersOf(foundry, 'toggle'), ['blink', 'init&']);
  assert.deepEqual(await callersOf(foundry, 'led.c:init', { depth: 2 }), ['toggle', 'blink', 'init&']);
  assert.deepEqual(await callersOf(foundry, 'a/reset.c:reset'), ['main?']);
  assert.deepEqual(await callersOf(foundry, 'halt', { depth: 2 }), ['reset', 'main?']);
  assert.deepEqual((await foundry.call('code', { action: 'callers', symbol: 'puts' })).callers, [
    { name: 'main', file: 'main.c', lines: [5], code: 'blink(puts("toggle()"));' },
  ]);
  assert.equal((await foundry.fail('code', { action: 'callers', symbol: 'Typo.toggle' })).code, 'NOT_FOUND');
});

test('a first query finds several names at once, even with a git that lacks Perl patterns', async (t) => {
  const steps = ['a', 'ab', 'b$', 'é', 'c', 'd'];
  const repo = repository(t, {
    ...Object.fromEntries(steps.map((name, index) => [`${index}.c`, `void ${name}(void) {}\n`])),
    'run.c': `void run(void) { ${steps.join('(); ')}(); }\n`,
  });
  const called = async () => {
    const { json } = await repo.cli(['code', 'callees', '--symbol', 'run']);
    return json.data.callees.map(({ name }) => name);
  };
  assert.deepEqual(await called(), steps);

  repo.write({
    '../plain/git': `#!/bin/sh\ncase "$*" in *" -P "*) exit 128;; esac\nexec ${repo.bin}/git "$@"\n`,
  });
  repo.env.PATH = `${repo.home}/plain:${repo.env.PATH}`;
  assert.deepEqual(await called(), steps);
});

test('callees says where each one is, and which are ambiguous or external', async (t) => {
  const { foundry } = await scenario(t, firmware);
  const { callees, external } = await foundry.call('code', { action: 'callees', symbol: 'main' });

  assert.deepEqual(callees, [
    { name: 'init', called_at: 4, defined: 'init main.c:1' },
    { name: 'blink', called_at: 5, defined: 'blink main.c:2' },
    { name: 'reset', called_at: 6, defined: 'reset a/reset.c:1, reset b/reset.c:1', ambiguous: true },
  ]);
  assert.equal(external, 'puts');
  assert.equal((await foundry.fail('code', { action: 'callees', symbol: 'mian' })).code, 'NOT_FOUND');
});

test('trace draws the tree, or finds a path', async (t) => {
  const { foundry } = await scenario(t, firmware);
  const trace = (more) => foundry.call('code', { action: 'trace', symbol: 'main', ...more });

  assert.deepEqual((await trace({})).tree, [
    'main main.c:3',
    ' init main.c:1',
    ' blink main.c:2',
    '  toggle led.c:2',
    '  blink main.c:2 [recursive]',
    ' reset [ambiguous: reset a/reset.c:1, reset b/reset.c:1]',
  ]);
  const { next_cursor: cursor } = await trace({ max_results: 5 });
  assert.deepEqual(await trace({ cursor }), {
    tree: [' reset [ambiguous: reset a/reset.c:1, reset b/reset.c:1]'],
  });

  assert.deepEqual((await trace({ to: 'halt' })).path, [
    'main main.c:3',
    'reset a/reset.c:1, called at line 6 [ambiguous]',
    'halt a/reset.c:2, called at line 1',
  ]);
  assert.equal((await trace({ to: 'led.c:init' })).path.length, 4);
  assert.deepEqual(await trace({ to: 'led.c:init', depth: 2 }), { found: false });
  assert.deepEqual(await trace({ symbol: 'toggle', to: 'main' }), { found: false });
});

test('imports and receivers tell TypeScript names apart', async (t) => {
  const { foundry } = await scenario(t, {
    'disk.ts':
      'export function load() {}\nexport class Disk { constructor() {} save() {} get() {} sync() { this.save(); } }\n',
    'net.ts': 'export function load() {}\nexport class Net { save() {} }\n',
    'app.ts': `import { Disk, load as loadDisk } from './disk';
import * as net from './net';
function start() { loadDisk(); new Disk(); }
function fetchAll() { net.load(); }
function store(target) { target.save(); target.sync(); cache.get(); }
`,
    'other.py': 'def go(): load()\n',
  });

  assert.deepEqual(await callersOf(foundry, 'disk.ts:load'), ['start']);
  assert.deepEqual(await callersOf(foundry, 'net.ts:load'), ['fetchAll']);
  assert.deepEqual(await callersOf(foundry, 'Disk.save'), ['Disk.sync', 'store?']);
  assert.deepEqual(await callersOf(foundry, 'Net.save'), ['store?']);
  assert.deepEqual(await callersOf(foundry, 'Disk.sync'), ['store']);
  assert.deepEqual(await callersOf(foundry, 'Disk.get'), ['store?']);
  assert.deepEqual(await callersOf(foundry, 'Disk.constructor'), ['start']);
  assert.deepEqual(await callersOf(foundry, 'Disk'), ['start']);
});

test('packages, modules and types tell Go, Python, Rust and C++ names apart', async (t) => {
  const { foundry } = await scenario(t, {
    'disk/a.go': 'package disk\nfunc Open() {}\nfunc again() { Open() }\n',
    'main.go':
      'package main\nimport (\n\t"os"\n\t"x/disk"\n)\nfunc ours() { disk.Open() }\nfunc theirs() { os.Open() }\n',
    'a.py': 'def parse(): pass\n',
    'b.py': 'def parse(): pass\n',
    'c.py': 'from a import parse\nimport b\ndef first(): parse()\ndef second(): b.parse()\n',
    'a.rs':
      'impl A { fn new() {} fn own() { Self::new() } }\nimpl B { fn new() {} }\nfn f() { B::new(); Vec::new(); }\n',
    'a.cpp':
      'struct C { void step() {} void run(); };\nvoid step() {}\nvoid C::run() { step(); }\nvoid g() { step(); }\n',
  });

  assert.deepEqual(await callersOf(foundry, 'disk.Open'), ['again', 'ours']);
  assert.deepEqual(await callersOf(foundry, 'a.parse'), ['first']);
  assert.deepEqual(await callersOf(foundry, 'b.parse'), ['second']);
  assert.deepEqual(await callersOf(foundry, 'A::new'), ['A::own']);
  assert.deepEqual(await callersOf(foundry, 'B::new'), ['f']);
  assert.deepEqual(await callersOf(foundry, 'C::step'), ['C::run']);
});

test('a method is traced to a base class, and a library is not taken for the project', async (t) => {
  const { foundry } = await scenario(t, {
    'base.py':
      'class Base:\n    def __init__(self): pass\n    def append(self): pass\n    def render(self): pass\n',
    'other.py': 'class Other:\n    def __init__(self): pass\ndef join(): pass\n',
    'child.py': 'class Child(Base):\n    def __init__(self): super().__init__()\n',
    'use.py':
      'from os.path import join\ndef work(items, page):\n    items.append(join())\n    page.render()\n',
  });

  assert.deepEqual(await callersOf(foundry, 'Base.__init__'), ['Child.__init__']);
  assert.deepEqual(await callersOf(foundry, 'Other.__init__'), []);
  assert.deepEqual(await callersOf(foundry, 'Base.append'), ['work?']);

  const { callees, external } = await foundry.call('code', { action: 'callees', symbol: 'work' });
  assert.deepEqual(callees, [
    { name: 'render', called_at: 4, defined: 'Base.render base.py:4', ambiguous: true },
  ]);
  assert.equal(external, 'append, join');
});

test("a metaclass, or a word in a heading's string, is no base", async (t) => {
  const { foundry } = await scenario(t, {
    'a.py': `class Meta:
    def load(self): pass
    def run(self): self.load()
class Disk(namedtuple('Meta', 'size'), metaclass=Meta):
    def load(self): pass
`,
  });

  assert.deepEqual(await callersOf(foundry, 'Disk.load'), []);
});

test('thousands of callers come a page at a time', async (t) => {
  const many = Array.from({ length: 3_000 }, (_, index) => `void f${index}(void) { hub(); }\n`).join('');
  const { foundry } = await scenario(t, { 'a.c': `void hub(void) {}\n${many}` });

  for (const action of ['callers', 'impact']) {
    const { content } = await foundry.callTool('code', { action, symbol: 'hub' });
    assert.ok(content[0].text.length < 4_000);
    assert.match(content[0].text, /"(?:total_count|functions)":3000/);
  }
});

async function treeOf(foundry, symbol) {
  return (await foundry.call('code', { action: 'trace', symbol })).tree;
}

test('a Python stub or overload gives way to its body, but the stub of a compiled module stays', async (t) => {
  const { foundry } = await scenario(t, {
    'pkg/steps.py': `@overload
def drain(x: int): ...
def drain(x): pack()
def pack(): pass
class Pipe:
    def __init__(self): pass
`,
    'pkg/steps.pyi': 'def drain(x: int) -> None: ...\nclass Pipe:\n    def __init__(self) -> None: ...\n',
    'pkg/__init__.pyi': 'def drain(x: int) -> None: ...\n',
    'pkg/_fast.pyi': 'def pack() -> None: ...\nclass Ring:\n    def __init__(self) -> None: ...\n',
    'pkg/main.py':
      'from .steps import drain, Pipe\nfrom ._fast import pack, Ring\ndef main(): drain(Pipe(), pack(), Ring())\n',
    'use.py': 'import pkg\ndef use(): pkg.drain(1)\n',
  });

  assert.deepEqual(await treeOf(foundry, 'pkg/main.py:main'), [
    'main pkg/main.py:3',
    ' drain pkg/steps.py:3',
    '  pack pkg/steps.py:4',
    ' Pipe.__init__ pkg/steps.py:6',
    ' pack pkg/_fast.pyi:1',
    ' Ring.__init__ pkg/_fast.pyi:3',
  ]);
  assert.deepEqual(await callersOf(foundry, 'drain'), ['main', 'use']);
  assert.deepEqual(await callersOf(foundry, 'pkg/_fast.pyi:pack'), ['main']);
});

test('a .d.ts gives way to the JavaScript that it describes', async (t) => {
  const { foundry } = await scenario(t, {
    'pipe.js':
      'export class Pipe {\n  flush() {}\n}\nexport function drain() {}\nexport const fill = () => {};\n',
    'pipe.d.ts':
      'export class Pipe {\n  flush(): void;\n}\nexport function drain(): void;\nexport const fill: () => void;\n',
    'main.js':
      "import * as pipe from './pipe.js';\nfunction main() { new pipe.Pipe().flush(pipe.drain(), pipe.fill()); }\n",
    'other.js': "import { Pipe } from 'pipe';\nfunction other() { new Pipe(); }\n",
  });

  assert.deepEqual((await treeOf(foundry, 'main.js:main')).slice(1), [
    ' Pipe pipe.js:1',
    ' Pipe.flush pipe.js:2',
    ' drain pipe.js:4',
    ' fill pipe.js:5',
  ]);
  assert.equal((await foundry.call('code', { action: 'callers', symbol: 'Pipe' })).defined, 'Pipe pipe.js:1');
});

test("a declaration's callers are those of its body", async (t) => {
  const { foundry } = await scenario(t, {
    ...firmware,
    'api.h': 'void toggle(void);\n',
    'a.py': 'def f(): pass\ndef g(): f()\n',
    'a.pyi': 'def f() -> None: ...\n',
    'b.py': 'def f(): pass\ndef h(): f()\n',
  });

  assert.deepEqual(await callersOf(foundry, 'api.h:toggle'), ['blink', 'init&']);
  assert.deepEqual(await callersOf(foundry, 'a.pyi:f'), ['g']);
});

test('a module goes by the name that it exports, and a wrong qualifier is answered with the bare name', async (t) => {
  const { foundry } = await scenario(t, {
    'index.js':
      'module.exports = header\nmodule.exports.parse = parse\nfunction header() {}\nfunction parse() {}\n',
    'test/a.js': "var header = require('..')\nfunction check() { header.parse('') }\n",
  });
  const advice = /Did you mean "parse"\? It finds parse index\.js:4\./;

  assert.deepEqual(await callersOf(foundry, 'header.parse'), ['check', '(top level)&']);
  assert.match((await foundry.fail('code', { action: 'callers', symbol: 'lib.parse' })).text, advice);

  const found = await foundry.callTool('code', { action: 'find-function', symbol: 'lib.parse' });
  assert.match(found.structuredContent.meta.warnings[0], advice);
});
