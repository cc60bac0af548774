import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { findProgram } from '../../src/platform/programs.ts';
import { checkout, repository } from '../support/repository.ts';

/* The line marked FAULT says where the cause must be, so no expectation comes from the parser. */

const undeclaredC = { 'src/a.c': 'int main(void) {\n  int unused;\n  return speed; // FAULT\n}\n' };
const nodeTest = {
  'test/a.test.mjs': `import assert from 'node:assert';
import { test } from 'node:test';
test('passes', () => {});
test('totals', () => {
  assert.strictEqual(41, 42); // FAULT
});
`,
};
const pythonTest = {
  'test_a.py': `import unittest
class Cart(unittest.TestCase):
    def test_passes(self): pass
    def test_totals(self):
        self.assertEqual(41, 42)  # FAULT
`,
};
const cmakeProject = 'cmake_minimum_required(VERSION 3.10)\nproject(a C)\n';

const cases: [command: string, files: Record<string, string>, message: RegExp][] = [
  ['gcc -Wall -c src/a.c', undeclaredC, /speed.* undeclared/],
  ['clang -Wall -c src/a.c', undeclaredC, /undeclared identifier 'speed'/],
  [
    'gcc -g src/a.c',
    { 'src/a.c': 'void tick(void);\nint main(void) {\n  tick(); // FAULT\n}\n' },
    /undefined reference to .tick/,
  ],
  [
    'cmake -B out',
    { 'CMakeLists.txt': `${cmakeProject}add_executible(a a.c) # FAULT\n` },
    /Unknown CMake command "add_executible"/,
  ],
  [
    'cmake -B out && cmake --build out && cd out && ctest --output-on-failure',
    {
      'CMakeLists.txt': `${cmakeProject}enable_testing()\nadd_executable(a a.c)\nadd_test(totals a)\n`,
      'a.c': '#include <assert.h>\nint main(void) {\n  assert(41 == 42); // FAULT\n}\n',
    },
    /^totals: .*41 == 42/,
  ],
  [
    'rustc src/a.rs',
    { 'src/a.rs': 'fn main() {\n  let _: u8 = "one"; // FAULT\n}\n' },
    /^mismatched types \[E0308\]$/,
  ],
  [
    'cargo test --offline',
    {
      'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\n',
      'src/lib.rs': '#[test]\nfn totals() {\n  assert!(41 == 42); // FAULT\n}\n',
    },
    /^totals: assertion failed: 41 == 42$/,
  ],
  [
    'go build a.go',
    { 'a.go': 'package main\nfunc main() {\n  println(speed) // FAULT\n}\n' },
    /^undefined: speed$/,
  ],
  [
    'javac src/A.java',
    { 'src/A.java': 'class A {\n  int a = speed; // FAULT\n}\n' },
    /^cannot find symbol: variable speed$/,
  ],
  [
    'tsc --noEmit src/a.ts',
    { 'src/a.ts': 'export const a = 1;\nexport const b = speed; // FAULT\n' },
    /^Cannot find name 'speed'\. \[TS2304\]$/,
  ],
  ['biome lint src', { 'src/a.js': 'export const a = 1;\ndebugger; // FAULT\n' }, /noDebugger\]$/],
  ['node --test --test-reporter=tap', nodeTest, /^totals: .*41 !== 42$/],
  ['node --test --test-reporter=spec', nodeTest, /^totals: .*41 !== 42$/],
  [
    'python3 a.py',
    { 'a.py': 'import b\nb.load()\n', 'b.py': 'import json\ndef load():\n    json.loads("{")  # FAULT\n' },
    /JSONDecodeError: Expecting property name/,
  ],
  ['python3 -m unittest', pythonTest, /^Cart\.test_totals: AssertionError: 41 != 42$/],
  [
    'python3 -m doctest a.py',
    { 'a.py': '"""\n>>> 41  # FAULT\n42\n"""\n' },
    /^a: 41 .*: expected 42, got 41$/,
  ],
  ['pytest', pythonTest, /^Cart\.test_totals: AssertionError: 41 != 42$/],
];

function placeOfFault(files: Record<string, string>) {
  const [file, text] = Object.entries(files).find(([, text]) => text.includes('FAULT'));
  return `${file}:${text.split('\n').findIndex((line) => line.includes('FAULT')) + 1}: `;
}

for (const [command, files, message] of cases) {
  test(`the cause is the planted fault: ${command}`, async (t) => {
    const repo = repository(t, { ...files, justfile: `check:\n  ${command}\n` });
    const env = {
      PATH: [repo.env.PATH, join(checkout, 'node_modules/.bin')].join(delimiter),
      RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
    };
    const [program] = command.split(' ');
    if (!findProgram(program, env)) return t.skip(`${program} is not installed`);

    const foundry = await repo.connect({ env });
    const { details, text } = await foundry.fail('run_recipe', { recipe: 'check' });

    const place = placeOfFault(files);
    assert.equal(details.cause?.slice(0, place.length), place, text);
    assert.match(details.cause.slice(place.length), message);
  });
}
