import { FoundryError } from '../../../platform/errors.ts';
import { listSome } from '../../../platform/nearest.ts';
import { counted } from '../../../platform/text.ts';
import { Healing } from '../healing/healing.ts';
import type { Department } from './department.ts';

export const qaSelfHealer: Department = {
  id: 'qa_self_healer',
  description: 'Runs the checks, and repairs what fails. It cannot change the tests or the justfile.',

  async run(work) {
    const healing = await Healing.begin(work);
    const { results, round, gaveUp } = await healing.run();
    const altered = await healing.alteredChecks();
    const lines = results.map(
      ({ name, kind, passed, summary }) =>
        `${name}${kind === 'static_page' ? ' (static)' : ''}: ${passed ? summary : `FAILED\n${summary}`}`,
    );
    const rounds = round > 0 ? ` after ${counted(round, 'repair round')}` : '';
    const caveat =
      altered.length > 0
        ? `, but by checks that this mission changed or deleted: ${listSome(altered, 5)}`
        : '';
    const verdict = gaveUp ?? `Verified${rounds}${caveat}.`;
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
