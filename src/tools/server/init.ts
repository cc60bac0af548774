import { clientNames, clientsInUse, registerWith, settingsFileOf } from '../../core/setup/clients.ts';
import { requireUsableRepository } from '../../core/setup/diagnosis.ts';
import { hideFromPrettier } from '../../core/setup/prettier-ignore.ts';
import { writeStarterJustfile } from '../../core/setup/starter-justfile.ts';
import { FoundryError, toFoundryError } from '../../platform/errors.ts';
import { array, choice, object, optional, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';

const otherNames: Record<string, string> = {
  claude: 'claude-code',
  gemini: 'gemini-cli',
  'vs-code': 'vscode',
};

export const init = operation({
  name: 'init',
  description:
    "Set this project up. It adds Foundry to a client's settings, and writes a justfile if there is none. It changes nothing that is already there.",
  effect: 'write',
  input: object({ client: optional(choice(clientNames, 'Default: those that the project shows signs of.')) }),
  output: object({ done: array(string()) }),
  examples: [{}, { client: 'codex' }],
  adapt: ({ client, ...rest }) => ({
    ...rest,
    client: (typeof client === 'string' && otherNames[client.toLowerCase()]) || client,
  }),
  run: async ({ client }, context) => {
    const { project } = context;
    const chosen = client ? [client] : clientsInUse(project);
    const done: string[] = [];
    await requireUsableRepository(project);

    try {
      for (const name of chosen) done.push(await registerWith(project, name));
      done.push(...(await writeStarterJustfile(project)));
      done.push(...hideFromPrettier(project, chosen.map(settingsFileOf)));
      for (const toolset of await context.toolsets()) done.push(...((await toolset.init?.(context)) ?? []));
    } catch (thrown) {
      if (done.length === 0) throw thrown;

      const { code, message, remediation } = toFoundryError(thrown);
      throw new FoundryError(code, message, [remediation, 'Done before that:', ...done].join('\n'));
    }
    return { done };
  },
  print: ({ done }) => done.join('\n'),
});
