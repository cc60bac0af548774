import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../support/eventually.ts';
import { repository } from '../support/repository.ts';

const key = (name) => `io.modelcontextprotocol/${name}`;
const _meta = {
  [key('protocolVersion')]: '2026-07-28',
  [key('clientCapabilities')]: { elicitation: { form: {} } },
};
const deploy = (target) => ({
  name: 'run_recipe',
  arguments: { recipe: 'deploy', args: [target], confirm: true },
  _meta,
});
const files = { justfile: 'deploy target:\n  @touch {{target}}\n' };
const yes = { confirm: { action: 'accept', content: { confirm: true } } };

test('a modern client needs no handshake, and a legacy one can follow it', async (t) => {
  const foundry = repository(t).spawn();

  const { result } = await foundry.request('server/discover', { _meta });
  assert.deepEqual(
    [result.supportedVersions, result.resultType, result.cacheScope],
    [['2026-07-28'], 'complete', 'private'],
  );
  assert.equal(result._meta[key('serverInfo')].name, 'foundry-mcp');

  await foundry.initialize();
  assert.ok(!('resultType' in (await foundry.request('tools/list')).result));
  assert.equal((await foundry.request('tools/list', { _meta })).result.ttlMs, 0);
});

test('modern requests are checked one by one', async (t) => {
  const foundry = repository(t).spawn();
  const errorOf = async (method, params) => (await foundry.request(method, params)).error;

  const future = await errorOf('tools/list', { _meta: { ..._meta, [key('protocolVersion')]: '2099-01-01' } });
  assert.deepEqual(
    [future.code, future.data],
    [-32022, { supported: ['2026-07-28'], requested: '2099-01-01' }],
  );
  assert.equal(
    (await errorOf('tools/list', { _meta: { [key('protocolVersion')]: '2026-07-28' } })).code,
    -32602,
  );
  assert.equal((await errorOf('ping', { _meta })).code, -32601);
  assert.equal((await errorOf('resources/read', { uri: 'foundry://nope', _meta })).code, -32602);
  assert.equal((await errorOf('resources/read', { uri: 'foundry://nope' })).code, -32002);
});

test('a subscription is acknowledged and stays open', async (t) => {
  const foundry = repository(t).spawn();

  foundry.send({
    id: 'sub',
    method: 'subscriptions/listen',
    params: { notifications: { toolsListChanged: true }, _meta },
  });

  const { params } = await eventually(() => foundry.unclaimed.shift());
  assert.deepEqual(params, { notifications: {}, _meta: { [key('subscriptionId')]: 'sub' } });
  assert.equal(await foundry.close(), 0);
  assert.deepEqual(foundry.unclaimed, []);
});

test('the person is asked by input_required, and the answer is good for that one call, once', async (t) => {
  const repo = repository(t, files);
  const foundry = repo.spawn();
  const call = (target, extra?) => foundry.request('tools/call', { ...deploy(target), ...extra });
  const ask = async (target, extra?) => (await call(target, extra)).result;

  const first = await ask('a');
  assert.equal(first.resultType, 'input_required');
  assert.match(first.inputRequests.confirm.params.message, /just --one deploy a/);

  assert.equal((await ask('a', { inputResponses: yes })).resultType, 'input_required');
  assert.equal((await call('a', { inputResponses: yes, requestState: 'made-up' })).error.code, -32602);
  assert.equal(
    (await call('b', { inputResponses: yes, requestState: (await ask('a')).requestState })).error.code,
    -32602,
  );

  const again = await ask('a', { requestState: first.requestState });
  assert.equal(again.resultType, 'input_required');
  assert.ok(!repo.has('a') && !repo.has('b'));

  const answered = { inputResponses: yes, requestState: again.requestState };
  assert.equal((await ask('a', answered)).structuredContent.status, 'passed');
  assert.equal((await call('a', answered)).error.code, -32602);
});

test('a refusal stands, and a yes does not cover a command that has changed since', async (t) => {
  const repo = repository(t, files);
  const foundry = repo.spawn();
  const ask = async (extra?) => (await foundry.request('tools/call', { ...deploy('a'), ...extra })).result;

  const refused = await ask({
    requestState: (await ask()).requestState,
    inputResponses: { confirm: { action: 'decline' } },
  });
  assert.match(refused.content[0].text, /^CONFIRMATION_DECLINED/);

  const { requestState } = await ask();
  repo.write({ justfile: 'deploy target:\n  openocd; touch {{target}}\n' });
  assert.equal((await ask({ requestState, inputResponses: yes })).resultType, 'input_required');
  assert.ok(!repo.has('a'));
});
