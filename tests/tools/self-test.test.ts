import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { array, integer, object, optional, string } from '../../src/platform/schema.ts';
import { selfTest } from '../../src/tools/self-test.ts';
import { repository } from '../support/repository.ts';

const sound = {
  name: 'greet',
  description: 'Greet.',
  effect: 'read',
  input: object({ name: string() }),
  output: object({ text: string() }),
  examples: [{ name: 'you' }],
  run: ({ name }) => ({ text: name }),
};

async function problemsOf(t, tool) {
  const { root, env } = repository(t);
  const host = { cwd: root, env: { ...env, OPENAI_API_KEY: 'real' }, flags: {}, command: [], now: Date.now };
  const { problems, failed } = await selfTest([{ name: 'planted', tools: [tool] }], host);

  assert.equal(failed > 0, problems.length > 0);
  return problems.join('\n');
}

const withInput = (extra) => ({
  input: object({ name: string(), extra: optional(extra) }),
  run: ({ name, extra }) => ({ text: extra ?? name }),
});

const drifts = {
  'a result of the wrong type': [
    { run: ({ name }) => ({ text: name.length }) },
    /output schema: text must be a string/,
  ],
  'a result with an undeclared field': [
    { run: ({ name }) => ({ text: name, more: 1 }) },
    /"more" is not known/,
  ],
  'a result that lacks a field': [{ run: ({ name }) => ({ text: name && undefined }) }, /text is required/],
  'an argument that is read but not declared': [
    { run: ({ name, loud }) => ({ text: loud ?? name }) },
    /reads loud/,
  ],
  'an argument that is declared but not read': [{ run: () => ({ text: '' }) }, /declares name/],
  'no example': [{ examples: [] }, /has no example/],
  'an example that does not fit': [{ examples: [{ nmae: 'x' }] }, /failed: VALIDATION_ERROR/],
  'a combinator': [withInput({ anyOf: [string(), integer()] }), /extra uses anyOf/],
  'a reference': [withInput({ type: 'object', $ref: '#/x' }), /extra uses \$ref/],
  'a list of types': [withInput({ type: ['string', 'null'] }), /extra needs exactly one type/],
  'an array without items': [withInput({ type: 'array' }), /array without items/],
  'an output that is no object': [{ output: array(string()) }, /root schema is no object/],
  'a name with a dot': [{ name: 'greet.you' }, /name may hold only/],
  'an oversized schema': [withInput(string('x'.repeat(5_000))), /inputSchema has \d+ characters/],
};

test('a sound operation passes', async (t) => assert.equal(await problemsOf(t, sound), ''));

for (const [name, [change, expected]] of Object.entries(drifts)) {
  test(`the self-test catches ${name}`, async (t) =>
    assert.match(await problemsOf(t, { ...sound, ...change }), expected));
}

test('the self-test catches actions that disagree about an argument', async (t) => {
  const other = { ...sound, name: 'count', input: object({ name: integer() }) };
  assert.match(
    await problemsOf(t, { name: 'both', description: 'Both.', actions: [sound, other] }),
    /another shape/,
  );
});

test("examples run in a scratch project, without the user's keys", async (t) => {
  let seen;
  const run = ({ name }, { project }) => {
    seen = project;
    return { text: name };
  };

  await problemsOf(t, { ...sound, run });

  assert.deepEqual(Object.keys(seen.env).sort(), ['GIT_CONFIG_NOSYSTEM', 'HOME', 'PATH']);
  assert.ok(!existsSync(seen.root) && !existsSync(seen.env.HOME));
});
