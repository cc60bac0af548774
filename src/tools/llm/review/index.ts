import type { Arguments, Router } from '../../operation.ts';
import { adapter, renamed } from '../../specs/spellings.ts';
import { fidelity } from './fidelity.ts';
import { listPlanTools } from './list-plan-tools.ts';
import { listTools } from './list-tools.ts';
import { pr } from './pr.ts';
import { spec } from './spec.ts';

/** The Python foundry-mcp's names. `llm.timeout` and `incremental` do the work of those that are dropped. */
const pythonNames = {
  ai_tools: 'tools',
  ai_provider: 'tools',
  base_branch: 'base',
  ai_timeout: null,
  consultation_cache: null,
};

/** It takes the providers as comma-separated text. Tests are always included, so only `true` can be granted. */
function fromPython(raw: Arguments): Arguments {
  const { tools, ...rest } = renamed(raw, {
    ...pythonNames,
    ...(raw.include_tests === true && { include_tests: null }),
  });
  return {
    ...rest,
    tools: typeof tools === 'string' && /^(?!null$)\w/.test(tools) ? tools.split(',') : tools,
  };
}

export const review: Router = {
  name: 'review',
  description:
    "Review a plan (spec) or code against it (fidelity) with the user's models, or structurally without any; draft a pull request.",
  actions: [spec, fidelity, listTools, listPlanTools, pr],
  adapt: adapter({ spec: fromPython, fidelity: fromPython }),
};
