import assert from 'node:assert/strict';
import { test } from 'node:test';
import { settingsReader } from '../../src/core/settings.ts';
import { repository, scenario } from '../support/repository.ts';

const userFile = '../.config/foundry-mcp/config.toml';

function read(t, files, env = {}, flags = {}) {
  const repo = repository(t, files, { git: false });
  return settingsReader(repo.root, { HOME: repo.home, ...env }, flags)().values;
}

test('flags beat variables, which beat the project, which beats the user', (t) => {
  const files = {
    'foundry-mcp.toml': '\ufeff[jobs]\r\nkeep = 2\r\ntimeout = 2\r\n',
    [userFile]: '[jobs]\nkeep = 3\ntimeout = 3\nanswer_within = 3\n',
  };

  const { jobs, toolsets } = read(
    t,
    files,
    { FOUNDRY_MCP_JOBS_KEEP: '1', FOUNDRY_MCP_TOOLSETS: '[]' },
    { toolsets: 'Workflow' },
  );

  assert.deepEqual([jobs.keep, jobs.timeout, jobs.answer_within, jobs.keep_megabytes], [1, 2, 3, 500]);
  assert.deepEqual(toolsets, ['workflow']);
});

test('a project cannot undo read-only mode or choose the program to run', (t) => {
  assert.ok(read(t, { 'foundry-mcp.toml': 'read_only = false', [userFile]: 'read_only = true' }).read_only);
  assert.throws(() => read(t, { 'foundry-mcp.toml': 'just = "./evil"' }), /cannot set just/);
});

test('a mistake is named with its place', (t) => {
  const project = (text) => () => read(t, { 'foundry-mcp.toml': text });

  assert.throws(project('\n\n[jobs\n'), /foundry-mcp.toml:3: expected \]/);
  assert.throws(project('[jobs]\nkeep =\u00a01'), /:2: expected a value, not the character U\+00A0/);
  assert.throws(project('specs_dir = “plans”'), /:1: expected a value, not the character U\+201C/);
  assert.throws(project('[jobs]\rkeep = 1\r'), /:1: expected the end of the line, not the character U\+000D/);
  assert.throws(project('[jobs]\r\nkeep =\r\n'), /:2: expected a value$/);
  assert.throws(project('[jobs]\ntimout = 1'), /"jobs.timout" is not known. Did you mean timeout\?/);
  assert.throws(project('[Jobs]\n'), /Did you mean jobs\?/);
  assert.throws(project('[jobs]\nkeep = "many"'), /jobs.keep must be an integer/);
  assert.throws(project('[jobs]\nkeep = 9223372036854775807'), /jobs.keep must be an integer/);
  assert.throws(project('jobs = 1979-05-27'), /foundry-mcp.toml.*jobs/);
  assert.throws(() => read(t, {}, { FOUNDRY_MCP_READONLY: '1' }), /FOUNDRY_MCP_READONLY is not known/);
  assert.throws(
    () => read(t, {}, { FOUNDRY_MCP_READ_ONLY: 'maybe' }),
    /FOUNDRY_MCP_READ_ONLY: read_only must be/,
  );
});

test('with broken settings the server starts, every call says why it fails, and a fix is seen', async (t) => {
  const { repo, foundry } = await scenario(t, { justfile: 'ok:\n', 'foundry-mcp.toml': 'read_only = True' });

  assert.ok((await foundry.request('tools/list')).result.tools.length > 0);
  assert.match(
    (await foundry.fail('run_recipe', { recipe: 'ok' })).text,
    /^INVALID_SETTINGS: foundry-mcp.toml:1/,
  );

  repo.write({ 'foundry-mcp.toml': 'read_only = true' });
  assert.equal((await foundry.fail('run_recipe', { recipe: 'ok' })).code, 'READ_ONLY');
});

test('an edit applies at once, but for the toolsets and read-only mode', (t) => {
  const repo = repository(t, { 'foundry-mcp.toml': 'read_only = true\ntoolsets = ["specs"]' });
  const reader = settingsReader(repo.root, {}, {});
  reader();

  repo.write({ 'foundry-mcp.toml': 'jobs.keep = 7' });
  const { read_only, toolsets, jobs } = reader().values;
  assert.deepEqual([read_only, toolsets, jobs.keep], [true, ['specs'], 7]);
});
