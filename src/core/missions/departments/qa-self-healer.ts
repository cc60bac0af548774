import { FoundryError } from '../../../platform/errors.ts';
import { counted } from '../../../platform/text.ts';
import { Healing } from '../healing/healing.ts';
import type { Department } from './department.ts';

export const qaSelfHealer: Department = {
  id: 'qa_self_healer',
  description: 'Runs the checks, and repairs what fails. It cannot change the tests or the justfile.',

  async run(work) {
    const { results, round, gaveUp } = await (await Healing.begin(work)).run();
    const lines = results.map(
      ({ name, kind, passed, summary }) =>
        `${name}${kind === 'static_page' ? ' (static)' : ''}: ${passed ? summary : `FAILED\n${summary}`}`,
    );
    const verdict = gaveUp ?? `Verified${round > 0 ? ` after ${counted(round, 'repair round')}` : ''}.`;
    const summary = `${verdict} ${lines.join('; ')}`;

    await work.save(
      `qa/${work.task.id}.md`,
      `# ${verdict}\n\n\`\`\`\`\n${lines.join('\n\n')}\n\`\`\`\`\n`,
      'report',
    );
    await work.record({ type: 'repair_stage', round, stage: gaveUp ? 'gave_up' : 'verified', text: verdict });
    if (gaveUp) throw new FoundryError('CHECK_FAILED', summary, '');

    await work.remember(summary);
    return summary;
  },
};
