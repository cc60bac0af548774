import { counted, listSome } from '../../../platform/text.ts';
import type { CheckResult } from '../events.ts';
import { Healing, type Outcome } from '../healing/healing.ts';
import { recordProgress } from '../spec-progress.ts';
import type { MissionState } from '../state.ts';
import type { Department } from './department.ts';

function lineFor({ name, kind, passed, summary }: CheckResult): string {
  return `${name}${kind === 'static_page' ? ' (static)' : ''}: ${passed ? summary : `FAILED\n${summary}`}`;
}

function verdictOn({ round, gaveUp, altered }: Outcome): string {
  const rounds = round > 0 ? ` after ${counted(round, 'repair round')}` : '';
  const caveat = altered.length > 0 ? `, with the changes that you approved to ${listSome(altered, 5)}` : '';
  return gaveUp ?? `Verified${rounds}${caveat}.`;
}

function isImplemented({ tasks }: MissionState): boolean {
  const code = tasks.filter(({ department }) => department === 'engineer');
  return code.length > 0 && code.every(({ status }) => status === 'completed');
}

export const qaSelfHealer: Department = {
  id: 'qa_self_healer',
  description: 'Runs the checks, and repairs what fails. It cannot change the tests or the justfile.',

  async run(work) {
    const outcome = await (await Healing.begin(work)).run();
    const { results, round, gaveUp } = outcome;
    const verdict = verdictOn(outcome);
    const lines = results.map(lineFor);
    const report = `# ${verdict}\n\n\`\`\`\`\n${lines.join('\n\n')}\n\`\`\`\`\n`;

    await work.save(`qa/${work.task.id}.md`, report, 'report');
    await work.record({ type: 'repair_stage', round, stage: gaveUp ? 'gave_up' : 'verified', text: verdict });
    if (gaveUp) throw new Error(`${verdict} ${lines.join('; ')}`);

    const { state } = work.site.mission;
    const { spec_id } = state.charter;
    const progress =
      spec_id && isImplemented(state) ? ` ${await recordProgress(work, spec_id, results)}` : '';
    const summary = `${verdict}${progress} ${lines.join('; ')}`;

    await work.remember(summary);
    return summary;
  },
};
