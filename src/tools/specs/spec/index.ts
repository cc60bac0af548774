import type { Router } from '../../operation.ts';
import { adapter, notOffered } from '../spellings.ts';
import { addPhase } from './add-phase.ts';
import { create } from './create.ts';
import { fix } from './fix.ts';
import { get } from './get.ts';
import { importPlan } from './import.ts';
import { list } from './list.ts';
import { render } from './render.ts';
import { stats } from './stats.ts';
import { update } from './update.ts';
import { validate } from './validate.ts';

export const spec: Router = {
  name: 'spec',
  description: 'Plan work that outlasts one session or is shared by agents, as phases of tasks with checks.',
  actions: [create, list, get, validate, fix, stats, addPhase, update, render, importPlan],
  adapt: adapter({
    find: (args) => ({ ...args, action: 'get' }),
    analyze: (args) => ({ ...args, action: 'stats' }),
    'analyze-deps': (args) => ({ ...args, action: 'validate' }),
    'validate-fix': ({ auto_fix, ...args }) => ({ ...args, action: auto_fix === false ? 'validate' : 'fix' }),
    diff: notOffered("Use git diff on the spec's file. Its last ten versions are also in specs/.backups."),
    history: notOffered('Use journal(action="list"), or git log on the file of the spec.'),
    schema: notOffered(
      'Use server(action="schema", tool_name="spec") to write a plan, and validate to check a file.',
    ),
    'completeness-check': notOffered(
      'Use review(action="spec"), which names tasks without criteria or checks.',
    ),
    'duplicate-detection': notOffered(
      'Compare the titles from task(action="list"). validate finds repeated ids.',
    ),
  }),
};
