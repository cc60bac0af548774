import { join } from 'node:path';
import { replaceFile } from '../../platform/replace-file.ts';
import { dollars } from './budget.ts';
import type { Mission } from './mission.ts';
import type { MissionState } from './state.ts';

export const stateFile = 'STATE.md';

export function stateText({ charter, status, reason, tasks, ledger, repairRounds }: MissionState): string {
  const rows = tasks.map((task) => {
    const cells = [task.id, task.department, task.dependencies.join(', '), task.status, task.summary ?? ''];
    return `| ${cells.map((cell) => cell.replace(/[\s|]+/g, ' ')).join(' | ')} |`;
  });

  return `# State: ${charter.title}

- Status: ${status}${reason ? ` (${reason})` : ''}
- Branch: ${charter.branch}
- Cost: ${dollars(ledger.spent)} of ${dollars(charter.ceiling)}
- Repair rounds: ${repairRounds}

| Task | Department | After | Status | Result |
|-|-|-|-|-|
${rows.join('\n')}
`;
}

/** STATE.md is a view of the log for people, and is never read back. */
export function refreshStateFile({ state, artifacts }: Mission): void {
  if (state.artifacts.has(stateFile))
    replaceFile(join(artifacts, stateFile), stateText(state), { durable: false });
}
