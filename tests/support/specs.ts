import { repository } from './repository.ts';

/** Each recipe notes its runs beside the project, where that changes no file of the working tree. */
export const justfile = `
test:
    @echo test >> ../runs
    @grep -q good src/a.ts || (echo 'src/a.ts:1:7: error: it is not good'; exit 1)
    @printf '# tests 3\\n# pass 3\\n# fail 0\\n# skipped 0\\n'

lint:
    @echo lint >> ../runs

slow:
    @echo slow >> ../runs
    @while [ ! -e ../go ]; do sleep 0.05; done

scribble:
    @echo more >> notes.txt

[confirm]
deploy:
    @echo deploy >> ../runs
`;

/** A repository with one active spec and a server on it. `tasks` make one phase, unless `phases` is given. */
export async function planned(
  t,
  tasks,
  { phases = [{ title: 'Build', tasks }], files = {}, ...options }: any = {},
) {
  const repo = repository(t, { justfile, 'src/a.ts': 'export function good(): void {}\n', ...files });
  const foundry = await repo.connect(options);
  const { spec_id } = await foundry.call('spec', { action: 'create', name: 'Plan', phases, activate: true });
  const path = `specs/active/${spec_id}.json`;
  const stored = () => JSON.parse(repo.read(path));

  return {
    repo,
    foundry,
    spec_id,
    path,
    stored,
    task: (action, args = {}) => foundry.call('task', { action, ...args }),
    refused: (action, args = {}) => foundry.fail('task', { action, ...args }),
    complete: (task_id, args = {}) => foundry.call('task', completion(task_id, args)),
    runs: () => (repo.has('../runs') ? repo.read('../runs').trim().split('\n') : []),
    edit(change) {
      const document = stored();
      change(document.hierarchy, document);
      repo.write({ [path]: JSON.stringify(document, null, 2) });
    },
  };
}

export function completion(task_id, args = {}) {
  return { action: 'complete', task_id, completion_note: `Did ${task_id}.`, ...args };
}

export function plainTasks(count: number) {
  return Array.from({ length: count }, (_, index) => ({ title: `Task ${index + 1}` }));
}
