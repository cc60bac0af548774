import { ask } from '../../../src/core/llm/ask.ts';
import { chooseProviders } from '../../../src/core/llm/selection.ts';
import { fakeProvider } from '../../support/fake-provider.ts';
import { projectOf } from '../../support/project.ts';
import { repository } from '../../support/repository.ts';

export const question = { role: 'user', text: 'What is in main.c?' };

/** The provider layer in this process, with `ids` configured at one fake. `ledger` gets every attempt. */
export async function asking(t, ids: string[], { env = {}, now = Date.now, files = {} } = {}) {
  const fake = await fakeProvider(t);
  const repo = repository(t, files, { git: false });
  const project = projectOf(t, repo, { ...fake.env(...ids), ...env }, now);
  const ledger = [];
  const reserve = (attempt) => (settlement) => void ledger.push({ ...attempt, ...settlement });

  const send = (request = {}, options = {}) =>
    ask(
      project,
      chooseProviders(project),
      { messages: [question], ...request },
      { signal: new AbortController().signal, reserve, ...options },
    );
  return { fake, repo, project, send, ledger };
}
