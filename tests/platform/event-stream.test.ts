import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EventStreamReader } from '../../src/platform/event-stream.ts';
import { seeded } from '../support/random.ts';

test('events come out the same whatever the line ends and wherever the bytes are cut', () => {
  for (let seed = 0; seed < 500; seed++) {
    const { below, pick, some } = seeded(seed);
    const end = pick(['\n', '\r\n', '\r']);
    const events = some(5, () => [pick(['a', 'ż🙂', ' data: x']), ...some(2, () => pick(['', '{"b":1}']))]);
    const frames = events.map((lines) => [
      pick([': ping', 'event: e', 'id: 1']),
      ...lines.map((line) => `data: ${line}`),
    ]);
    const bytes = Buffer.from(
      `${pick(['', '\uFEFF'])}${frames.map((frame) => frame.join(end) + end + end).join('')}data: cut`,
    );

    const reader = new EventStreamReader();
    const read = [];
    for (let start = 0, size = 0; start < bytes.length; start += size) {
      size = 1 + below(9);
      read.push(...reader.write(bytes.subarray(start, start + size)));
    }
    assert.deepEqual(
      read,
      events.map((lines) => lines.join('\n')),
      `seed ${seed}`,
    );
  }
});
