import assert from 'node:assert/strict';
import { test } from 'node:test';
import { changesCode, completePlan, planningTask } from '../../../src/core/missions/plan.ts';
import { nextStep } from '../../../src/core/missions/schedule.ts';
import { fold } from '../../../src/core/missions/state.ts';
import { missionBecomes, taskBecomes } from '../../../src/core/missions/transitions.ts';
import { task } from '../../support/missions.ts';
import { seeded } from '../../support/random.ts';

test('any plan ends, in dependency order, with code only after one approval and one task at a time', () => {
  for (let seed = 0; seed < 300; seed++) {
    const { below, pick, some } = seeded(seed);
    const tasks = some(10, (index) =>
      task(
        `t${index}`,
        pick(['researcher', 'engineer', 'qa_self_healer']),
        ...some(index && 2, () => `t${below(index)}`),
      ),
    );
    let state;
    let approvals = 0;
    const apply = (...events) => {
      for (const event of events) state = fold(state, event);
    };
    const having = (status) => state.tasks.filter((each) => each.status === status);
    apply(
      { type: 'mission_created' },
      { type: 'tasks_planned', tasks: [planningTask, ...completePlan(tasks)] },
    );

    for (let steps = 0; !['completed', 'failed'].includes(state.status); steps++) {
      assert.ok(steps < 200, `seed ${seed} never ends`);
      const events = nextStep(state, { parallel_tasks: 3, isStrict: false });
      apply(...events);

      const running = having('running');
      assert.ok(running.length <= 3 && running.filter(changesCode).length <= approvals);
      for (const id of running.flatMap(({ dependencies }) => dependencies))
        assert.ok(having('completed').some((each) => each.id === id));

      if (state.status === 'awaiting_approval') {
        const [{ id }] = having('awaiting_approval');
        assert.equal(++approvals, 1);
        apply(
          { type: 'approval_decision', task_id: id, decision: 'approve' },
          taskBecomes(id, 'pending'),
          missionBecomes('running'),
        );
      } else if (events.length === 0) {
        apply(taskBecomes(pick(running).id, below(8) ? 'completed' : 'failed'));
      }
    }
    assert.equal(state.status === 'completed', having('completed').length === state.tasks.length);
    assert.deepEqual(having('pending'), []);
  }
});
