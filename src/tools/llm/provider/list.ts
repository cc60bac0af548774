import { configurationOf } from '../../../core/llm/configuration.ts';
import { tableDate } from '../../../core/llm/models.ts';
import { labelOf } from '../../../core/llm/providers.ts';
import { describeProvider } from '../../../core/llm/roster.ts';
import { providerIds } from '../../../core/llm/settings.ts';
import { array, boolean, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { rosterFields } from '../fields.ts';

export const list = operation({
  name: 'list',
  description:
    'List the providers that may be used and the agent CLIs that are installed, without reaching or running any. `order` is whom a call tries when it names none.',
  effect: 'read',
  input: object({ include_unavailable: optional(boolean()) }),
  output: object({ providers: array(object(rosterFields)), order: array(string()), prices_as_of: string() }),
  examples: [{ include_unavailable: true }],
  run: ({ include_unavailable }, { project, warn }) => {
    const configuration = configurationOf(project);
    for (const warning of configuration.warnings) warn(warning);

    const providers = providerIds
      .map((id) => describeProvider(project, configuration, id))
      .filter(({ id, installed }) => include_unavailable || installed || configuration.usable.has(id));
    return { providers, order: configuration.chain.map(labelOf), prices_as_of: tableDate };
  },
});
