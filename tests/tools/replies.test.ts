import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Project } from '../../src/core/project.ts';
import { toolResult } from '../../src/tools/replies.ts';
import { repository } from '../support/repository.ts';

test('a reply past the limit is left in a file, and says so', (t) => {
  const repo = repository(t);
  const project = new Project({ cwd: repo.root, env: {}, flags: {}, command: [], now: Date.now });
  const data = { text: 'x'.repeat(50_000) };

  const { content, isError } = toolResult(project, { routed: false, warnings: [], data });

  assert.ok(isError);
  assert.deepEqual(JSON.parse(repo.read(content[0].text.match(/from (\S+),/)[1])), data);
});
