import { tally } from '../../../core/specs/evidence/tally.ts';
import { isWork, type SpecNode } from '../../../core/specs/nodes.ts';
import { readyTasks } from '../../../core/specs/work/next.ts';
import { integer, number, object, record, string } from '../../../platform/schema.ts';
import { plainText } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { progress, spec_id } from '../fields.ts';
import { openSpec } from '../open.ts';
import { withSpec } from '../sample.ts';

function countBy(nodes: readonly SpecNode[], field: 'type' | 'status'): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const node of nodes) counts[node[field]] = (counts[node[field]] ?? 0) + 1;
  return counts;
}

function hoursOf(nodes: SpecNode[], field: string): number {
  const hours = nodes.reduce((sum, { metadata }) => sum + (Number(plainText(metadata[field])) || 0), 0);
  return Math.round(100 * hours) / 100;
}

export const stats = operation({
  name: 'stats',
  description: 'Count nodes by type, tasks by status, and completed tasks by what they rest on.',
  effect: 'read',
  input: object({ spec_id }),
  output: object({
    spec_id: string(),
    status: string(),
    progress,
    totals: record(integer()),
    status_counts: record(integer()),
    verification: record(integer()),
    ready: integer(),
    hours: record(number()),
    journal_entries: integer(),
  }),
  given: withSpec,
  examples: [{}],
  run: ({ spec_id }, { use, warn }) => {
    const spec = openSpec({ use, warn }, spec_id);
    const tasks = spec.list.filter(isWork);
    const open = tasks.filter(({ status }) => status !== 'completed');

    return {
      spec_id: spec.id,
      status: spec.status,
      progress: spec.progress,
      totals: countBy(spec.list, 'type'),
      status_counts: countBy(tasks, 'status'),
      verification: tally(spec),
      ready: readyTasks(spec).length,
      hours: {
        estimated: hoursOf(tasks, 'estimated_hours'),
        remaining: hoursOf(open, 'estimated_hours'),
        actual: hoursOf(tasks, 'actual_hours'),
      },
      journal_entries: spec.document.journal?.length ?? 0,
    };
  },
});
