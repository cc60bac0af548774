import { registerMergeDriver } from '../../core/specs/merge/register.ts';
import type { Toolset } from '../toolset.ts';
import { journal } from './journal/index.ts';
import { lifecycle } from './lifecycle/index.ts';
import { mergeSpec } from './merge-spec.ts';
import { overview } from './overview.ts';
import { prompts } from './prompts.ts';
import { resources } from './resources.ts';
import { sampleFiles } from './sample.ts';
import { spec } from './spec/index.ts';
import { task } from './task/index.ts';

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
