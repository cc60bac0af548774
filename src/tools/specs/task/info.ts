import { checkRules, checksOf, describeCheck, verificationOf } from '../../../core/specs/evidence/checks.ts';
import { fitted } from '../../../core/specs/fitted.ts';
import { linksOf } from '../../../core/specs/nodes.ts';
import { progressOf } from '../../../core/specs/spec.ts';
import { canStart } from '../../../core/specs/work/next.ts';
import { obstaclesOf } from '../../../core/specs/work/obstacles.ts';
import { anything, boolean, object, optional, string } from '../../../platform/schema.ts';
import { firstOf } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { lines, progressFields, spec_id, task_id } from '../fields.ts';
import { openSpec } from '../open.ts';
import { withSpec } from '../sample.ts';

export const info = operation({
  name: 'info',
  description: 'Show any node as it is stored, with its checks, its evidence and what it waits for.',
  effect: 'read',
  input: object({ spec_id, task_id }),
  output: object({
    spec_id: string(),
    task_id: string(),
    task: anything(),
    checks: lines,
    verification: optional(string()),
    can_start: boolean(),
    blocked_by: lines,
    ...progressFields,
  }),
  given: withSpec,
  examples: [{ task_id: 'task-1-3' }],
  run: async ({ spec_id, task_id }, { project, use, warn }) => {
    const spec = openSpec({ use, warn }, spec_id);
    const node = spec.node(task_id);
    const children = firstOf(node.children, 100);
    const dependencies = fitted(linksOf(node.stored), 2_000);

    return {
      spec_id: spec.id,
      task_id,
      task: fitted({ ...node.stored, status: node.status, children, dependencies }, 30_000),
      checks: fitted(checksOf(node, await checkRules(project, [node])).map(describeCheck), 3_000),
      verification: verificationOf(spec, node),
      can_start: canStart(spec, node),
      blocked_by: obstaclesOf(spec, task_id),
      ...progressOf([node]),
    };
  },
});
