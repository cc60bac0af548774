import { object, text } from '../../../platform/schema.ts';
import { counted, paragraphs } from '../../../platform/text.ts';
import type { Assignment } from '../assignment.ts';
import { checkProblems, checksSchema, completePlan, plannedTasks, planProblems } from '../plan.ts';
import { stateFile, stateText } from '../state-file.ts';
import { filesAsData, readingTools } from '../workspace/file-tools.ts';
import type { Department } from './department.ts';

const spec = text('SPEC.md, in Markdown', { maxLength: 40_000 });

const specRequest = `Write SPEC.md: the problem, what is in and out of scope, the design, and acceptance criteria that \
tests can check. A person approves it before any code is written, so keep it short and exact. Code runs with no \
network, so it can use only the standard library and the packages that are already installed.`;

function blank({ spec }: { spec: string }): string[] {
  return spec.trim() ? [] : ['spec is empty.'];
}

/** Writes SPEC.md, and plans the tasks unless a blueprint has. */
async function specify(work: Assignment): Promise<string> {
  const { mission, workspace, departments } = work.site;
  const { tasks, charter } = mission.state;
  const tools = readingTools(workspace, work.signal);
  const files = charter.base ? await filesAsData(workspace) : 'The repository is new and empty.';

  if (tasks.length > 1) {
    const plan = tasks.slice(1).map(({ id, department, title }) => `- ${id} (${department}): ${title}`);
    const prompt = paragraphs(files, `The plan is fixed:\n${plan.join('\n')}`, specRequest);
    return (await work.askFor(object({ spec }), prompt, { tools, objections: blank })).spec;
  }

  const ids = departments.map(({ id }) => id);
  const roster = departments.slice(1).map(({ id, description }) => `- ${id}: ${description}`);
  const planRequest = `Then plan as few tasks as the goal needs. Those that do not depend on each other run side by side. The departments:\n${roster.join('\n')}`;

  const answer = await work.askFor(
    object({ spec, tasks: plannedTasks, checks: checksSchema }),
    paragraphs(files, specRequest, planRequest),
    {
      tools,
      objections: (answer) => [
        ...blank(answer),
        ...planProblems(answer.tasks, ids),
        ...checkProblems(answer.checks),
      ],
    },
  );
  await mission.record({ type: 'tasks_planned', tasks: completePlan(answer.tasks), checks: answer.checks });
  return answer.spec;
}

export const chiefOfStaff: Department = {
  id: 'chief_of_staff',
  description: 'Writes SPEC.md and STATE.md, and plans the tasks and their dependencies.',

  async run(work) {
    const { mission } = work.site;
    const written = await specify(work);

    await work.record({ type: 'spec_written', text: written });
    await work.save('SPEC.md', written, 'spec');
    await work.save(stateFile, stateText(mission.state), 'state');
    return `Wrote SPEC.md, with a plan of ${counted(mission.state.tasks.length - 1, 'task')}.`;
  },
};
