import type { Project } from '../project.ts';
import type { CheckRules } from '../specs/evidence/checks.ts';
import { isFidelityNode } from '../specs/evidence/criteria.ts';
import { type CheckStanding, standingOfChecks } from '../specs/evidence/standing.ts';
import { isWork, type SpecNode } from '../specs/nodes.ts';
import type { Finding } from './findings.ts';
import type { Material } from './material.ts';
import { unprovableTasks } from './plan-findings.ts';
import { overlapping, plannedPaths, within } from './planned-files.ts';
import type { Scope } from './scope.ts';
import { type Faults, structural } from './structural.ts';

function onlyReads({ metadata }: SpecNode): boolean {
  return ['investigation', 'research'].includes(String(metadata.task_category));
}

function fileFaults({ root }: Project, { spec, top, tasks, files, base, changes, unplanned }: Scope): Faults {
  if (!base) return { NO_REPOSITORY: [spec.id] };

  const isTouched = overlapping(changes.map(({ path }) => path));
  const isNamed = within(files ?? ['.']);
  const untouched = tasks
    .filter((task) => (task.status !== 'pending' || task === top) && !onlyReads(task))
    .flatMap((task) =>
      plannedPaths(root, task)
        .filter((path) => isNamed(path) && !isTouched(path))
        .map((path) => `${path} (${task.id})`),
    );

  return { PLANNED_FILE_UNTOUCHED: untouched, UNPLANNED_CHANGE: unplanned.map(({ path }) => path) };
}

export async function fidelityFindings(
  project: Project,
  scope: Scope,
  rules: CheckRules,
): Promise<Finding[]> {
  const { spec, top, nodes, tasks, files } = scope;
  const checked = files ? tasks : nodes.filter((node) => !isFidelityNode(node));
  const checks = (await standingOfChecks(project, spec, scope.tree, checked, rules)).filter(
    ({ node, standing }) => standing !== 'not run' || node.status === 'completed',
  );
  const having = (wanted: CheckStanding['standing']): string[] =>
    checks.filter(({ standing }) => standing === wanted).map(({ node, name }) => `${name} (${node.id})`);
  const open = tasks.filter((task) => isWork(task) && task.status !== 'completed' && task !== top);

  return structural({
    CHECK_FAILED: having('failed'),
    ...fileFaults(project, scope),
    MISSING_EVIDENCE: having('not run'),
    LATER_FAILURE: having('passed, then failed'),
    STALE_EVIDENCE: having('stale'),
    TASK_NOT_COMPLETED: open,
    ...unprovableTasks(spec, tasks, rules),
    CHECK_WAIVED: having('waived'),
  });
}

/** What the model is not shown of the work on `tasks`. */
export function materialFindings({ root }: Project, tasks: SpecNode[], material: Material): Finding[] {
  const { hasCode, tooLarge, withheld, opaque } = material;
  const coding = tasks.filter((task) => !onlyReads(task) && plannedPaths(root, task).length > 0);

  return structural({
    NOT_REVIEWED: tooLarge,
    NO_CODE: hasCode || tooLarge.length > 0 ? [] : coding,
    WITHHELD: withheld,
    NOT_SHOWN: opaque,
  });
}
