import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { repository } from '../support/repository.ts';

const sources = {
  'sum.c': 'int sum(int a, int b) { return a + b; }\n',
  'check.c': `#include <stdio.h>
int sum(int, int);
int main(void) { printf("the sum is %d\\n", sum(1, 2)); return sum(1, 2) != 3; }
`,
};

const start = 'AC_INIT([sum], [1])\n';
const end = 'AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n';
const tests = 'check_PROGRAMS = sums\nTESTS = sums\n';

const plain = {
  'configure.ac': `${start}AM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\n${end}`,
  'Makefile.am': `${tests}sums_SOURCES = check.c sum.c\n`,
};

const withLibtool = {
  'configure.ac': `${start}AC_CONFIG_AUX_DIR([build])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign])
AM_PROG_AR
LT_INIT
${end}`,
  'Makefile.am': `${tests}lib_LTLIBRARIES = libsum.la
libsum_la_SOURCES = sum.c
sums_SOURCES = check.c
sums_LDADD = libsum.la
`,
  'build/notes.txt': '',
};

for (const [name, files] of Object.entries({ plain, withLibtool })) {
  test(`init's Autotools recipes leave nothing for git to see, and show why a test fails: ${name}`, async (t) => {
    const repo = repository(t, { ...sources, ...files });
    await repo.cli(['init']);
    repo.commit('Set up');

    const passed = await repo.cli(['run_recipe', 'test']);
    assert.equal(passed.code, 0, passed.stdout);
    assert.equal(repo.git('status', '--porcelain'), '');

    repo.write({ 'sum.c': sources['sum.c'].replace('+', '-') });
    assert.equal((await repo.cli(['run_recipe', 'test'])).code, 1);
    assert.match((await repo.cli(['job', 'log', 'job-2'])).stdout, /the sum is -1/);
  });
}

test('sources that are configured in place are built there', async (t) => {
  const repo = repository(t, { ...sources, ...plain });
  execFileSync('sh', ['-c', 'autoreconf -i && ./configure'], {
    cwd: repo.root,
    env: repo.env,
    stdio: 'pipe',
  });

  assert.match((await repo.cli(['init'])).stdout, /Autotools: build, test\.\n.*configured in place/);
  assert.equal((await repo.cli(['run_recipe', 'test'])).code, 0);
  assert.ok(repo.has('sums.log'));
});
