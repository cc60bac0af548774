import { fakeProvider } from '../../support/fake-provider.ts';
import { repository } from '../../support/repository.ts';

const task = (title, file_path) => ({
  title,
  file_path,
  acceptance_criteria: [`${title} works`],
  checks: ['test'],
});

export const usualTasks = [task('Add', 'src/add.js'), task('Subtract', 'src/subtract.js')];
export const fidelityNode = { title: 'Review', type: 'verify', verification_type: 'fidelity' };

export const opinion = (verdict, ...findings) => ({
  json: { verdict, summary: `It is a ${verdict}.`, findings },
});

/** A repository with an active spec of `tasks`, and the providers `ids` at one fake that votes pass. */
export async function reviewing(
  t,
  ids: string[],
  { tasks = usualTasks as object[], files = {}, env = {} } = {},
) {
  const fake = await fakeProvider(t);
  fake.otherwise = opinion('pass');

  const repo = repository(t, {
    justfile: 'test:\n  @test ! -e broken\n',
    'src/add.js': '// to do\n',
    ...files,
  });
  const allEnv = { ...fake.env(...ids), ...env };
  const foundry = await repo.connect({ env: allEnv });
  const plan = { name: 'Sums', mission: 'Do sums.', phases: [{ title: 'Basics', tasks }] };
  const { spec_id } = await foundry.call('spec', { action: 'create', ...plan, activate: true });

  return {
    fake,
    repo,
    foundry,
    env: allEnv,
    specFile: `specs/active/${spec_id}.json`,
    review: (action, args = {}) => foundry.call('review', { action, ...args }),
    complete: (task_id, completion_note = 'Done.') =>
      foundry.call('task', { action: 'complete', task_id, completion_note }),
    /** The prompt of the last request, which must have gone to `local` or `openai`. */
    sent: () => fake.requests.at(-1).body.messages[1].content,
  };
}

/** The structural findings' messages, by code. */
export function byCode({ findings }) {
  return Object.fromEntries(findings.filter(({ code }) => code).map(({ code, message }) => [code, message]));
}
