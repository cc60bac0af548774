import assert from 'node:assert/strict';
import { test } from 'node:test';
import { reserve } from '../../../src/core/missions/budget.ts';
import { Mission } from '../../../src/core/missions/mission.ts';
import { repository } from '../../support/repository.ts';

test('a task that is stopped while it waits for money reserves none', { timeout: 20_000 }, async (t) => {
  const mission = new Mission('mission-1', repository(t, {}, { git: false }).root, Date.now);
  mission.begin([{ type: 'mission_created', ceiling: 10 }]);

  const stop = new AbortController();
  const hold = (id) => reserve({}, mission, id, stop.signal, { provider: 'openai', worstCase: 6 });
  const settle = await hold('first');
  const waiting = assert.rejects(hold('second'), /Too late/);

  stop.abort(new Error('Too late'));
  await settle({ outcome: 'rejected' });
  await waiting;
  assert.equal(mission.state.ledger.reserved, 0);
});
