import { shellLine } from '../../../platform/text.ts';
import { Jobs } from '../../jobs/jobs.ts';
import type { Project } from '../../project.ts';
import { requestFrom } from '../../recipes/request.ts';
import { type Check, type Evidence, isRun, recipeLine } from './evidence.ts';

function isCommandOf({ kind, check }: Check): (command: string) => boolean {
  if (kind === 'command') return (command) => command === check;

  const { recipe, args } = requestFrom(recipeLine(check));
  const line = shellLine([recipe, ...args]);
  return (command) => recipeLine(command) === line;
}

/**
 * Whether the check's last run, by any tool, failed after this pass. The tree's hash cannot show a flaky
 * test, or a change to the environment or to an ignored file, but such a run can.
 */
export function hasFailedSince(project: Project, pass: Evidence): boolean {
  const last = isRun(pass) ? project.use(Jobs).store.lastVerdict(isCommandOf(pass)) : undefined;
  return last?.status === 'failed' && last.started_at + (last.duration_ms ?? 0) > Date.parse(pass.time);
}
