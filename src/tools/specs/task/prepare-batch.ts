import { checkRules } from '../../../core/specs/evidence/checks.ts';
import { fitted } from '../../../core/specs/fitted.ts';
import { idsOf } from '../../../core/specs/nodes.ts';
import { chooseBatch, tokensOf } from '../../../core/specs/work/batches.ts';
import { taskData } from '../../../core/specs/work/briefing.ts';
import { staleClaims } from '../../../core/specs/work/claims.ts';
import { offer } from '../../../core/specs/work/offer.ts';
import { Session } from '../../../core/specs/work/session.ts';
import {
  anything,
  array,
  boolean,
  integer,
  object,
  optional,
  string,
  unlisted,
} from '../../../platform/schema.ts';
import { firstOf } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { context_used, lines, offerFields, spec_id } from '../fields.ts';
import { openSpec } from '../open.ts';
import { withSpec } from '../sample.ts';

const passedOver = 'the ready tasks have paths that are claimed by others or lie outside the project';

export const prepareBatch = operation({
  name: 'prepare-batch',
  description:
    'Choose ready tasks that can be worked on at once, because their paths are independent. A task with no file_path goes alone.',
  effect: 'read',
  input: object({
    spec_id,
    max_tasks: optional(integer(undefined, { minimum: 1, maximum: 25 })),
    token_budget: unlisted(integer(undefined, { minimum: 1 })),
    context_used,
  }),
  output: object({
    tasks: array(anything()),
    task_count: integer(),
    all_blocked: boolean(),
    stale_tasks: lines,
    dependency_graph: object({ nodes: lines, edges: array(object({ from: string(), to: string() })) }),
    token_estimate: integer(),
    ...offerFields,
  }),
  given: withSpec,
  examples: [{ max_tasks: 2 }],
  run: async ({ spec_id, max_tasks = 3, token_budget = 50_000, context_used }, { project, use, warn }) => {
    const spec = openSpec({ use, warn }, spec_id);
    use(Session).noteContext(context_used);

    const { ready, in_the_way, ...state } = offer(spec, use(Session));
    const batch = chooseBatch(project.root, spec, ready, { max_tasks, token_budget });
    const rules = await checkRules(project, batch);
    const edges = batch.flatMap(({ id, blockedBy }) => blockedBy.slice(-3).map((from) => ({ from, to: id })));

    return {
      spec_id: spec.id,
      tasks: batch.map((node) => ({ task_id: node.id, ...fitted(taskData(node, rules), 1_000) })),
      task_count: batch.length,
      all_blocked: batch.length === 0 && !state.spec_complete && !use(Session).isHalted,
      stale_tasks: firstOf(idsOf(staleClaims(spec, project.now())), 20),
      dependency_graph: {
        nodes: [...new Set([...idsOf(batch), ...edges.map(({ from }) => from)])],
        edges,
      },
      token_estimate: batch.reduce((sum, node) => sum + tokensOf(node), 0),
      in_the_way: batch.length === 0 && ready.length > 0 ? [passedOver] : in_the_way,
      ...state,
    };
  },
});
