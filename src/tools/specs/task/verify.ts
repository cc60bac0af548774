import { SpecStore } from '../../../core/specs/store.ts';
import { verifyTask } from '../../../core/specs/work/completion.ts';
import { object, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { confirm, spec_id, task_id } from '../fields.ts';
import { withSpec } from '../sample.ts';
import { provenFields, shownProof } from './proof.ts';

export const verify = operation({
  name: 'verify',
  description: "Run a task's checks and save the evidence, without completing it.",
  effect: 'run',
  input: object({ spec_id, task_id, confirm }),
  output: object({ spec_id: string(), task_id: string(), ...provenFields }),
  given: withSpec,
  examples: [{ task_id: 'task-1-1' }],
  run: async ({ spec_id, task_id, confirm }, { project, call, use, warn }) => {
    const spec = use(SpecStore).open(spec_id);
    const proven = await verifyTask(project, call, spec, task_id, confirm);

    if (proven.evidence.length === 0) warn(`${task_id} has no checks, so nothing was verified.`);
    return { spec_id: spec.id, task_id, ...shownProof(proven) };
  },
});
