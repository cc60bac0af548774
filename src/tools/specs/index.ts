import { registerMergeDriver } from '../../core/specs/merge/register.ts';
import { idsOf } from '../../core/specs/nodes.ts';
import type { Spec } from '../../core/specs/spec.ts';
import { SpecStore } from '../../core/specs/store.ts';
import { isClaimed, readyTasks } from '../../core/specs/work/next.ts';
import { FoundryError } from '../../platform/errors.ts';
import { clip, firstOf, listSome } from '../../platform/text.ts';
import type { Context } from '../operation.ts';
import type { Toolset } from '../toolset.ts';
import { journal } from './journal/index.ts';
import { lifecycle } from './lifecycle/index.ts';
import { mergeSpec } from './merge-spec.ts';
import { prompts } from './prompts.ts';
import { resources } from './resources.ts';
import { sampleFiles } from './sample.ts';
import { spec } from './spec/index.ts';
import { task } from './task/index.ts';

function headline(spec: Spec): string {
  const { completed_tasks, total_tasks } = spec.progress;
  const claimed = idsOf(spec.list.filter(isClaimed));
  const [next] = readyTasks(spec);
  const idle = spec.isComplete ? 'complete' : 'nothing ready';

  return [
    `${spec.id}: ${completed_tasks}/${total_tasks} done`,
    ...(claimed.length > 0 ? [`${listSome(claimed, 3)} in progress`] : []),
    next ? `next ${next.id} ${clip(next.title, 60)}` : idle,
  ].join(', ');
}

function overview({ use }: Context): string | undefined {
  const store = use(SpecStore);
  const pending = store.files(['pending']).length;

  const active = store.files(['active']).map((file) => {
    const spec = store.tryRead(file);
    return spec instanceof FoundryError ? clip(spec.message, 200) : headline(spec);
  });
  return [...firstOf(active, 3), ...(pending > 0 ? [`${pending} pending`] : [])].join('; ') || undefined;
}

export const specs: Toolset = {
  name: 'specs',
  instructions:
    'For work of many steps, write a plan with spec create (activate: true). Then loop: task prepare, start, do it, complete. complete runs the checks: a task is done only when that call succeeds, so on CHECK_RUNNING repeat it, and never tick one by editing the file. Stop when prepare reports a pause. spec_id is optional while one spec is active.',
  tools: [spec, task, lifecycle, journal],
  commands: [mergeSpec],
  resources,
  prompts: () => prompts,
  overview,
  init: ({ project }) => registerMergeDriver(project),
  sampleFiles,
};
