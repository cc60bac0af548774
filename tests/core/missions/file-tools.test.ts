import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readingTools } from '../../../src/core/missions/workspace/file-tools.ts';
import { Workspace } from '../../../src/core/missions/workspace/workspace.ts';
import { repository } from '../../support/repository.ts';

test("a link or a pipe that code left in a file's place gives a model nothing", async (t) => {
  const long = `${'😀'.repeat(300)} word ${'😀'.repeat(300)}`;
  const repo = repository(t, { 'docs/notes.txt': '', 'own.txt': `  word inside\r\n${long}` });
  repo.write({ '.gitignore': 'notes.txt\n', '../outside/notes.txt': 'word outside' });
  rmSync(join(repo.root, 'docs'), { recursive: true });
  symlinkSync(join(repo.home, 'outside'), join(repo.root, 'docs'));
  execFileSync('mkfifo', [join(repo.root, 'pipe')]);

  const tools = readingTools(new Workspace(repo, join(repo.root, '.git')), t.signal);
  const run = async (name, args) => tools.find((tool) => tool.name === name).run(args);

  const { matches, count } = JSON.parse(await run('search', { pattern: 'word' }));
  assert.deepEqual([Object.keys(matches), count], [['own.txt'], 2]);
  await assert.rejects(run('read_file', { path: 'docs/notes.txt' }), /leads outside/);
  await assert.rejects(run('read_file', { path: 'pipe' }), /There is no file/);
});
