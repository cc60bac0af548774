import assert from 'node:assert/strict';
import { chmodSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Project } from '../../../src/core/project.ts';
import { workingTree } from '../../../src/core/specs/evidence/working-tree.ts';
import { repository } from '../../support/repository.ts';

function hasher(repo, root = '.') {
  const project = new Project({ cwd: repo.root, env: repo.env, flags: { root }, command: [], now: Date.now });
  return async () => (await workingTree(project)).hash;
}

test('every change of content changes the hash, and committing it does not', async (t) => {
  const repo = repository(t, {
    'a.txt': 'a',
    'b.txt': 'b',
    'quiet.txt': 'q',
    '.gitattributes': '*.crlf text\n',
  });
  const hash = hasher(repo);
  const seen = [await hash()];
  repo.git('update-index', '--assume-unchanged', 'quiet.txt');

  for (const change of [
    () => repo.write({ 'a.txt': 'A' }),
    () => repo.write({ 'odd "é"\n\\name': 'x', 'c.crlf': 'x\r\n' }),
    () => repo.write({ 'specs/login_spec.rb': 'x' }),
    () => repo.write({ 'quiet.txt': 'Q' }),
    () => rmSync(join(repo.root, 'b.txt')),
    () => chmodSync(join(repo.root, 'a.txt'), 0o755),
    () => symlinkSync('nowhere', join(repo.root, 'link')),
    () =>
      ['init inner', '-C inner commit --allow-empty -m Start'].map((line) => repo.git(...line.split(' '))),
    () => repo.write({ 'inner/file': 'x' }),
  ]) {
    change();
    seen.push(await hash());
    repo.commit('Change');
    assert.equal(await hash(), seen.at(-1), String(change));
  }
  assert.equal(new Set(seen).size, seen.length);
});

test("ignored files and Foundry's own are left out, and the index is not touched", async (t) => {
  const repo = repository(t, { '.gitignore': 'out\n', 'specs/active/a.json': '{}', 'a.txt': 'a' });
  repo.write({ 'a.txt': 'edited', 'new.txt': 'new' });
  const state = () => [readFileSync(join(repo.root, '.git/index')), repo.git('count-objects')];
  const [before, hash] = [state(), await hasher(repo)()];

  repo.write({
    out: 'x',
    'specs/active/a.json': '[]',
    'specs/.backups/a/1.json': '',
    '.foundry/memory.jsonl': 'x',
  });
  assert.equal(await hasher(repo)(), hash);
  assert.deepEqual(state(), before);
});

test('it follows edits without git, in a subfolder of a repository, and in a folder that git ignores', async (t) => {
  const files = { 'part/a.txt': 'a' };
  const repos = [
    repository(t, files, { git: false }),
    repository(t, files),
    repository(t, { ...files, '.gitignore': 'part\n' }),
  ];

  for (const repo of repos) {
    const hash = hasher(repo, 'part');
    const before = await hash();

    repo.write({ 'outside.txt': 'x' });
    assert.equal(await hash(), before);
    repo.write({ 'part/a.txt': 'b' });
    assert.notEqual(await hash(), before);
  }
});
