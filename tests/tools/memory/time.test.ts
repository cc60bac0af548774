import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';
import { entity, key, log, namesOf } from './graph.ts';

/** Version 1 of the format, with every operation. Later releases must go on reading this as it is. */
const firstFormat = `{"v":1,"at":"2026-01-01T00:00:00.000Z","id":"a","op":"add","name":"A","entityType":"note","observations":["one"],"more":1}
{"v":1,"at":"2026-01-01T00:00:00.000Z","id":"a","op":"add","name":"B","entityType":"note","observations":[]}
{"v":1,"at":"2026-01-02T00:00:00.000Z","id":"b","op":"relate","from":"A","to":"B","relationType":"uses","more":1}
{"v":1,"at":"2026-01-02T00:00:00.000Z","id":"b","op":"relate","from":"B","to":"B","relationType":"uses","confidence":0.05}
{"v":1,"at":"2026-01-03T00:00:00.000Z","id":"c","op":"add","name":"A","entityType":"note","observations":["two"]}
{"v":1,"at":"2026-01-04T00:00:00.000Z","id":"d","op":"remove","name":"A","observations":["one"],"seen":["a"]}
{"v":1,"at":"2026-01-05T00:00:00.000Z","id":"e","op":"update","from":"A","to":"B","relationType":"uses","confidence":0.8}
{"v":1,"at":"2026-03-01T00:00:00.000Z","id":"f","op":"unrelate","from":"A","to":"B","relationType":"uses","seen":["b","e"],"more":1}
{"v":1,"at":"2026-03-01T00:00:00.000Z","id":"f","op":"delete","name":"A","seen":["a","c"]}
{"v":1,"at":"2026-03-02T00:00:00.000Z","id":"g","op":"add","name":"A","entityType":"note","observations":["again"]}
{"v":1,"at":"2026-03-03T00:00:00.000Z","id":"h","op":"add","name":"C","entityType":"note","observations":[],"more":4}
{"v":1,"at":"2026-03-04T00:00:00.000Z","id":"h","op":"void"}
`;

const day = (date) => Date.parse(`2026-${date}`);

test('history lists each version with the time that it held', async (t) => {
  const { foundry } = await scenario(t, { [log]: firstFormat });
  const versions = async (tool, args, field) =>
    (await foundry.call(tool, args)).history.map((each) => [
      each.version,
      each[field],
      each.validFrom,
      each.validTo,
    ]);

  assert.deepEqual(await versions('get_entity_history', { entityName: 'A' }, 'observations'), [
    [1, ['one'], day('01-01'), day('01-03')],
    [2, ['one', 'two'], day('01-03'), day('01-04')],
    [3, ['two'], day('01-04'), day('03-01')],
    [1, ['again'], day('03-02'), undefined],
  ]);
  assert.deepEqual(await versions('get_relation_history', key('A', 'B'), 'confidence'), [
    [1, 0.95, day('01-02'), day('01-05')],
    [2, 0.8, day('01-05'), day('03-01')],
  ]);
  assert.deepEqual(await versions('get_entity_history', { entityName: 'C' }, 'name'), []);
});

test('the graph at a time takes epoch milliseconds or ISO 8601', async (t) => {
  const { foundry } = await scenario(t, { [log]: firstFormat });
  const at = (timestamp) => foundry.call('get_graph_at_time', { timestamp });

  for (const time of [day('01-03'), '2026-01-03', '2026-01-03 12:00', '2026-01-04T01:59:59+02:00']) {
    const { entities, relations } = await at(time);
    assert.deepEqual([entities[0], relations[0].confidence], [entity('A', 'one', 'two'), 0.95]);
  }
  assert.deepEqual(namesOf(await at(0)), []);
  assert.deepEqual(namesOf(await at(day('03-01'))), ['B']);

  for (const timestamp of ['01/02/2026', '2026-02-30', '2026-13-01', 'yesterday', -5]) {
    assert.match((await foundry.fail('get_graph_at_time', { timestamp })).text, /is not a time/);
  }
});

test('decay halves confidence each 30 days since the last change, and never raises it', async (t) => {
  const { foundry } = await scenario(t, { [log]: firstFormat.split('\n').slice(0, 7).join('\n') });
  const confidences = async (args) =>
    (await foundry.call('get_decayed_graph', args)).relations.map((each) => each.confidence);

  assert.deepEqual(await confidences({ reference_time: day('02-04') }), [0.4, 0.05]);
  assert.deepEqual(await confidences({ reference_time: '2026-02-04', decay_factor: 0.75 }), [0.6, 0.05]);
  assert.deepEqual(await confidences({ reference_time: '2036-01-01' }), [0.1, 0.05]);
  assert.deepEqual(await confidences({ reference_time: '2016-01-01' }), [0.8, 0.05]);

  const { updatedAt } = await foundry.call('update_relation', key('A', 'B'));
  assert.deepEqual(await confidences({ reference_time: updatedAt }), [0.8, 0.05]);
});

test('a change from a clock that is ahead can be changed again, and delays nothing else', async (t) => {
  const { foundry } = await scenario(t, { [log]: firstFormat.replaceAll('2026-', '2126-') });
  await foundry.call('delete_entities', { entityNames: ['A'] });
  await foundry.call('create_entities', { entities: [entity('D')] });

  assert.deepEqual(namesOf(await foundry.call('read_graph')), ['D', 'B']);
  assert.deepEqual(namesOf(await foundry.call('get_graph_at_time', { timestamp: Date.now() })), ['D']);
});
