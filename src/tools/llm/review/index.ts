import type { Arguments, Router } from '../../operation.ts';
import { adapter, renamed } from '../../specs/spellings.ts';
import { fidelity } from './fidelity.ts';
import { listPlanTools } from './list-plan-tools.ts';
import { listTools } from './list-tools.ts';
import { pr } from './pr.ts';
import { spec } from './spec.ts';

/** The Python foundry-mcp calls the list `ai_tools` in one action, and takes it as comma-separated text. */
function withTools(raw: Arguments): Arguments {
  const { tools, ...rest } = renamed(raw, { ai_tools: 'tools' });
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
  adapt: adapter({ spec: withTools, fidelity: withTools }),
};
