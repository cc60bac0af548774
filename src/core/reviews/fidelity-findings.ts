import type { Project } from '../project.ts';
import type { CheckRules } from '../specs/evidence/checks.ts';
import { isFidelityNode } from '../specs/evidence/criteria.ts';
import { isWork, type SpecNode } from '../specs/nodes.ts';
import { type CheckStanding, standingOfChecks } from './check-standing.ts';
import { type Finding, structural } from './findings.ts';
import type { Material } from './material.ts';
import { idsOf, unprovableTasks } from './plan-findings.ts';
import { placesOf, plannedPaths, within } from './planned-files.ts';
import type { Scope } from './scope.ts';

function onlyReads({ metadata }: SpecNode): boolean {
  return ['investigation', 'research'].includes(String(metadata.task_category));
}

function fileFindings(
  { root }: Project,
  { spec, top, tasks, files, base, changes, unplanned }: Scope,
): Finding[] {
  if (!base)
    return structural(
      'major',
      'NO_REPOSITORY',
      [spec.id],
      'There is no git history to compare',
      'Run git init.',
    );

  const touched = new Set(changes.flatMap(({ path }) => placesOf(path)));
  const isNamed = within(files ?? ['.']);
  const untouched = tasks
    .filter((task) => (task.status !== 'pending' || task === top) && !onlyReads(task))
    .flatMap((task) =>
      plannedPaths(root, task)
        .filter((path) => isNamed(path) && !touched.has(path))
        .map((path) => `${path} (${task.id})`),
    );

  return [
    ...structural(
      'major',
      'PLANNED_FILE_UNTOUCHED',
      untouched,
      'Planned but never touched',
      'Do the work or correct file_path. If it was committed earlier, pass base.',
    ),
    ...structural(
      'minor',
      'UNPLANNED_CHANGE',
      unplanned.map(({ path }) => path),
      'Changed but in no task',
      'Name them in a task, or journal the deviation.',
    ),
  ];
}

export function fidelityFindings(project: Project, scope: Scope, rules: CheckRules): Finding[] {
  const { spec, top, nodes, tasks, files } = scope;
  const checked = files ? tasks : nodes.filter((node) => !isFidelityNode(node));
  const checks = standingOfChecks(spec, scope.tree, checked, rules).filter(
    ({ node, standing }) => standing !== 'not run' || node.status === 'completed',
  );
  const having = (wanted: CheckStanding['standing']): string[] =>
    checks.filter(({ standing }) => standing === wanted).map(({ node, name }) => `${name} (${node.id})`);
  const open = tasks.filter((task) => isWork(task) && task.status !== 'completed' && task !== top);

  return [
    ...structural(
      'critical',
      'CHECK_FAILED',
      having('failed'),
      'The last run failed',
      'Fix the cause, then task verify.',
    ),
    ...fileFindings(project, scope),
    ...structural(
      'major',
      'MISSING_EVIDENCE',
      having('not run'),
      'Completed without running',
      'Run them with task verify.',
    ),
    ...structural(
      'major',
      'STALE_EVIDENCE',
      having('stale'),
      'Files have changed since these passed',
      'Run them again with task verify.',
    ),
    ...structural(
      'major',
      'TASK_NOT_COMPLETED',
      idsOf(open),
      'Not completed',
      'Complete them first, or review one task.',
    ),
    ...unprovableTasks(spec, tasks, rules),
    ...structural('minor', 'CHECK_WAIVED', having('waived'), 'Waived', 'The journal has the reasons.'),
  ];
}

/** What the model is not shown of the work on `tasks`. */
export function materialFindings({ root }: Project, tasks: SpecNode[], material: Material): Finding[] {
  const { hasCode, tooLarge, withheld, opaque } = material;
  const coding = tasks.filter((task) => !onlyReads(task) && plannedPaths(root, task).length > 0);

  return [
    ...structural(
      'critical',
      'NOT_REVIEWED',
      tooLarge,
      'Too much to send, so not reviewed',
      'Review one task at a time, or pass a later base.',
    ),
    ...structural(
      'critical',
      'NO_CODE',
      hasCode || tooLarge.length > 0 ? [] : idsOf(coding),
      'There is no code to show for',
      'Do the work, or pass an earlier base.',
    ),
    ...structural(
      'minor',
      'WITHHELD',
      withheld,
      'Not sent, being ignored by git or a file of credentials',
      'Check them by hand.',
    ),
    ...structural(
      'minor',
      'NOT_SHOWN',
      opaque,
      'Only named, being binary, a link or another repository',
      'Check them by hand.',
    ),
  ];
}
