import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { publicData } from '../support/public-data.ts';
import { just, repository } from '../support/repository.ts';

const { folder, skip } = publicData('justfiles');

test('every public recipe of real justfiles is listed', { skip }, async (t) => {
  const projects = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  assert.ok(projects.length > 0);

  for (const { name } of projects) {
    const root = join(folder, name);
    // Read-only, because these recipes must never run.
    const foundry = await repository(t).connect({ flags: ['--root', root, '--read-only'] });
    const listed = [];

    for (let cursor = ''; cursor !== undefined; ) {
      const page = await foundry.call('list_recipes', { cursor });
      listed.push(...page.recipes.map((recipe) => recipe.name));
      cursor = page.next_cursor;
    }

    const summary = execFileSync(just, ['--summary'], { cwd: root, encoding: 'utf8' });
    assert.deepEqual(listed.sort(), summary.trim().split(' ').sort(), name);
  }
});
