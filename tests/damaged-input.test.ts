import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { argumentsFrom } from '../src/cli/arguments.ts';
import { sectionsOf } from '../src/core/code/doc-sections.ts';
import { parseOfficial } from '../src/core/memory/official-format.ts';
import { parseDotenv } from '../src/core/recipes/dotenv.ts';
import { credentialsIn, maskCredentials } from '../src/platform/credentials.ts';
import { FoundryError } from '../src/platform/errors.ts';
import { array, boolean, string } from '../src/platform/schema.ts';
import { matchTemplate } from '../src/platform/uri-template.ts';
import { damagedJson, damagedText } from './support/damage.ts';
import { everydayFiles, note, plan } from './support/everyday.ts';
import { seeded } from './support/random.ts';
import { scenario } from './support/repository.ts';

const seed = Number(process.env.FOUNDRY_TEST_SEED ?? 1);
const tries = Number(process.env.FOUNDRY_TEST_CALLS ?? 40);

const fixture = (name) => readFileSync(new URL(`fixtures/specs/${name}`, import.meta.url), 'utf8');
const flags = { name: string(), args: array(string()), confirm: boolean() };

/** Each is a sample, and a reader that also checks what must hold of any result. */
const readers = {
  'a dotenv file': [
    `A=1\nexport B="two \\" $A"\n# C=3\nD='four'\n`,
    (text) => assert.ok(Object.keys(parseDotenv(text, {})).every((name) => text.includes(name))),
  ],
  'a document': [
    `---\ntitle: A\n---\n${fixture('tasks.md')}\nUnder\n=====\n\`\`\`\n# Code\n\`\`\`\n`,
    (text) => {
      const filled = (lines) => lines.filter((line) => line.trim());
      const kept = sectionsOf('a.md', text).flatMap(({ lines }) => lines);
      assert.deepEqual(filled(kept), filled(text.split('\n')));
    },
  ],
  "the official memory server's file": [
    '{"type":"entity","name":"A","entityType":"b","observations":["c"]}\n{"type":"relation","from":"A","to":"A","relationType":"d"}\n',
    (text) =>
      assert.ok(parseOfficial('memory.jsonl', text).entities.every(({ name }) => typeof name === 'string')),
  ],
  'a command line': [
    'first --args a --args=b --confirm false --json {"args":["c"]}',
    (text) => assert.notEqual(argumentsFrom(text.split(' '), flags, ['name']).name, true),
  ],
  "a resource's address": [
    'foundry://specs/a%20b/files/c/%C3%A9.md',
    (text) => assert.notEqual(matchTemplate('foundry://specs/{id}/files/{+path}', text)?.id, ''),
  ],
  'text with credentials': [
    `token ghp_${'a1B2'.repeat(9)} and postgres://user:s3cr3tPassw0rd@host/db`,
    (text) => assert.equal(maskCredentials(text) === text, credentialsIn(text).length === 0),
  ],
};

for (const [name, [sample, read]] of Object.entries(readers)) {
  test(`${name}, however damaged, is read or refused`, () => {
    const random = seeded(seed);

    for (let count = 0; count < tries * 25; count++) {
      const text = damagedText(random, sample);
      try {
        read(text);
      } catch (error) {
        assert.ok(error instanceof FoundryError, `${error.stack} for ${JSON.stringify(text)}`);
      }
    }
  });
}

function damagedLine(random, text) {
  const lines = text.trim().split('\n');
  const index = random.below(lines.length);
  return `${lines.with(index, damagedJson(random, lines[index])).join('\n')}\n`;
}

const relation = { from: 'Kept', to: 'Other', relationType: 'uses', strength: 0.5, metadata: { a: 1 } };

/** Files that people edit and git merges, how to damage each, and the calls that then read it. */
const storedFiles = [
  [
    'SPEC',
    damagedJson,
    [
      ['task', { action: 'prepare' }],
      ['task', { action: 'list' }],
      ['spec', { action: 'validate' }],
      ['spec', { action: 'render' }],
      ['spec', { action: 'stats' }],
      ['journal', { action: 'list' }],
      ['task', { action: 'start', task_id: 'task-1-1' }],
      ['spec', { action: 'fix' }],
    ],
  ],
  [
    '.foundry/memory.jsonl',
    damagedLine,
    [
      ['read_graph', {}],
      ['semantic_search', { query: 'keeping' }],
      ['get_decayed_graph', {}],
      ['get_entity_history', { entityName: 'Kept' }],
      ['update_relation', { relation: { ...relation, strength: 0.9 } }],
    ],
  ],
  ['tasks.json', damagedJson, [['spec', { action: 'import', path: 'tasks.json', dry_run: true }]]],
  ['tasks.md', damagedText, [['spec', { action: 'import', path: 'tasks.md', dry_run: true }]]],
] as const;

for (const [name, damaged, calls] of storedFiles) {
  test(`${name === 'SPEC' ? 'a spec' : name}, however damaged, is used or refused`, async (t) => {
    const files = { ...everydayFiles, 'tasks.json': fixture('tasks.json'), 'tasks.md': fixture('tasks.md') };
    const { repo, foundry } = await scenario(t, files);
    const { spec_id } = await foundry.call('spec', plan);
    await foundry.call('journal', { action: 'add', title: 'Begun', content: 'At last.' });
    await foundry.call('create_entities', {
      entities: ['Kept', 'Other'].flatMap((each) => note(each).entities),
    });
    await foundry.call('create_relations', { relations: [relation] });

    const path = name.replace('SPEC', `specs/active/${spec_id}.json`);
    const sound = repo.read(path);
    const random = seeded(seed);
    for (const [tool, args] of calls) await foundry.call(tool, args);

    for (let count = 0; count < tries; count++) {
      repo.write({ [path]: damaged(random, sound) });
      for (const [tool, args] of calls) await foundry.callTool(tool, args);
    }
    // Each INTERNAL_ERROR leaves its stack there.
    assert.equal(foundry.stderr, '');
  });
}

test('a prompt, however damaged, is listed', async (t) => {
  const random = seeded(seed);
  const sample = '---\ndescription: "Review it"\n---\n# Review\n\nLook at {{path}} and {{ focus? }}.\n';
  const entries = Array.from({ length: 40 }, (_, index) => [
    `.foundry/prompts/p${index}.md`,
    `${damagedText(random, sample)}.`,
  ]);
  const { foundry } = await scenario(t, Object.fromEntries(entries), { flags: ['--toolsets', 'workflow'] });

  const { result } = await foundry.request('prompts/list');
  assert.equal(result.prompts.filter(({ name }) => /^p\d+$/.test(name)).length, entries.length);
});
