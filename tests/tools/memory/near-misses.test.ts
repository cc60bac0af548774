import assert from 'node:assert/strict';
import { test } from 'node:test';
import { entity, log, remembering } from './graph.ts';

test('a time in epoch seconds is told when memory begins', async (t) => {
  const { foundry } = await remembering(t, [entity('A')]);
  const warningsAt = async (timestamp) => (await foundry.call('get_graph_at_time', { timestamp })).warnings;

  assert.match((await warningsAt(Math.floor(Date.now() / 1_000)))[0], /Memory begins later, at 2\d{3}-/);
  assert.equal(await warningsAt('2999-01-01'), undefined);
});

test('open_nodes offers the nearest names', async (t) => {
  const { foundry } = await remembering(t, [entity('AuthService')]);
  const { warnings } = await foundry.call('open_nodes', { names: ['auth service', 'unrelated'] });
  assert.deepEqual(warnings, ['For "auth service", did you mean "AuthService"?']);
});

test('add_observations takes the list under the name that the other tools give it', async (t) => {
  const { foundry } = await remembering(t, [entity('A')]);
  const observations = [{ entityName: 'A', observations: ['fact'] }];
  assert.deepEqual((await foundry.call('add_observations', { observations })).addedObservations, ['fact']);
});

test('a time typed into the log without its milliseconds is named as the fault', async (t) => {
  const { repo, foundry } = await remembering(t, [entity('A')]);
  repo.write({ [log]: repo.read(log).replace(/\.\d{3}Z/, 'Z') });
  assert.match((await foundry.call('read_graph')).warnings[0], /line 1: damaged \(`at` must have the form/);
});
