import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { fetchPage } from '../../../src/core/missions/departments/web-page.ts';

test('a page that never answers is given up, even after a garbage collection', {
  timeout: 20_000,
}, async (t) => {
  setFlagsFromString('--expose-gc');
  const site = createServer(() => runInNewContext('gc')()).listen(0, '127.0.0.1');
  await once(site, 'listening');
  t.after(() => site.close().closeAllConnections());

  const reading = fetchPage(`http://127.0.0.1:${site.address().port}/`, new AbortController().signal, 500);
  await assert.rejects(reading, /did not answer within 0.5 s/);
});
