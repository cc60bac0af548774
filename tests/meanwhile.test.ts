import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { note } from './support/everyday.ts';
import { scenario } from './support/repository.ts';
import { plainTasks, planned } from './support/specs.ts';

const memory = '.foundry/memory.jsonl';

/** Runs a command, and `edit` in the instant before its first call of `fs[name]` with an argument that matches. */
async function interrupted(repo, command: string[], name: string, argument: RegExp, edit: string) {
  repo.write({
    '../hook.cjs': `
      const fs = require('node:fs');
      const real = fs.${name};
      fs.${name} = (...args) => {
        if (${argument}.test(args.join(' '))) {
          fs.${name} = real;
          ${edit};
        }
        return real(...args);
      };`,
  });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(repo.home, 'hook.cjs'))}` };
  return (await repo.cli(command, { env })).json.data.error_code;
}

const retitle = (path) =>
  `fs.writeFileSync('${path}', fs.readFileSync('${path}', 'utf8').replace('Task 1', 'By hand'))`;

test('a purge does not write over a log that was replaced after it was read', async (t) => {
  const { repo, foundry } = await scenario(t);
  await foundry.call('create_entities', note('Private'));
  const edit = `fs.writeFileSync('${memory}', fs.readFileSync('${memory}', 'utf8').replaceAll('Private', 'Other'))`;

  const purge = ['memory', 'purge', '--entity', 'Private', '--confirm'];
  assert.equal(await interrupted(repo, purge, 'openSync', /memory\.jsonl\.\d+\.tmp/, edit), 'CONFLICT');
  assert.match(repo.read(memory), /Other/);
});

test('a log that is removed just before a write is a conflict, and is not made again', async (t) => {
  const { repo, foundry } = await scenario(t);
  await foundry.call('create_entities', note('First'));

  const create = ['create_entities', '--json', JSON.stringify(note('Second'))];
  const edit = `fs.rmSync('${memory}')`;
  assert.equal(await interrupted(repo, create, 'openSync', /memory\.jsonl \d+$/, edit), 'CONFLICT');
  assert.ok(!repo.has(memory));
});

test('a join does not write over a copy that was edited after it was read', async (t) => {
  const { repo, path, spec_id } = await planned(t, plainTasks(1));
  const copy = path.replace('active', 'pending');
  repo.write({ [copy]: repo.read(path) });

  const fix = ['spec', 'fix', '--spec-id', spec_id];
  assert.equal(await interrupted(repo, fix, 'openSync', /active\/\..*\.tmp/, retitle(copy)), 'CONFLICT');
  assert.match(repo.read(copy), /By hand/);
});

test('a spec that was replaced after it was judged is not moved', async (t) => {
  const { repo, path } = await planned(t, plainTasks(1));

  const archive = ['lifecycle', 'archive'];
  assert.equal(await interrupted(repo, archive, 'mkdirSync', /archived/, retitle(path)), 'CONFLICT');
  assert.match(repo.read(path), /By hand/);
});
