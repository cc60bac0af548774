import assert from 'node:assert/strict';
import { completion, justfile } from './specs.ts';

export const everydayFiles = {
  justfile,
  'README.md': '# Sample\n\nA good sample.\n',
  'src/a.ts': 'export function good(): void {}\nexport function main(): void { good(); }\n',
};

export const plan = {
  action: 'create',
  name: 'Plan',
  activate: true,
  phases: [{ title: 'Build', tasks: [{ title: 'Be good', file_path: 'src/a.ts', checks: ['test'] }] }],
};

export function note(name: string, text = 'Worth keeping') {
  return { entities: [{ name, entityType: 'note', observations: [text] }] };
}

/** What must work wherever `everydayFiles` can be read, once `plan` and the note `Kept` are stored. */
export async function readEverything(foundry) {
  const answers = [
    ['repo_overview', {}, /Plan/i],
    ['list_recipes', {}, /lint/],
    ['code', { action: 'callers', symbol: 'good' }, /main/],
    ['code', { action: 'search-docs', query: 'sample' }, /README\.md/],
    ['test', { action: 'discover' }, /./],
    ['job', { action: 'list' }, /jobs/],
    ['task', { action: 'next' }, /task-1-1/],
    ['task', { action: 'prepare' }, /Be good/],
    ['spec', { action: 'validate' }, /"is_valid":true/],
    ['semantic_search', { query: 'keeping' }, /Kept/],
    ['get_mission_status', {}, /missions/],
  ] as const;

  for (const [tool, args, expected] of answers) {
    assert.match(JSON.stringify(await foundry.call(tool, args)), expected);
  }
}

export async function search(foundry) {
  const { matches } = await foundry.call('search_code', { pattern: 'void \\{ good' });
  assert.deepEqual(Object.keys(matches), ['src/a.ts']);
}

/** Plans, remembers, reads, and completes a task on evidence. `write` replaces the source file. */
export async function workThrough(foundry, write: (source: string) => void) {
  await foundry.call('spec', plan);
  await foundry.call('create_entities', note('Kept'));
  await readEverything(foundry);

  write('export function bad(): void {}\n');
  const { code, text } = await foundry.fail('task', completion('task-1-1'));
  assert.equal(code, 'CHECK_FAILED', text);
  assert.match(text, /src\/a\.ts:1/);

  write(everydayFiles['src/a.ts']);
  await foundry.call('task', completion('task-1-1'));
}
