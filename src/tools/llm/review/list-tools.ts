import { configurationOf } from '../../../core/llm/configuration.ts';
import { labelOf } from '../../../core/llm/providers.ts';
import { describeProvider } from '../../../core/llm/roster.ts';
import { providerIds } from '../../../core/llm/settings.ts';
import { Allowance } from '../../../core/reviews/allowance.ts';
import { panelFor } from '../../../core/reviews/seating.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { array, integer, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { rosterFields } from '../fields.ts';

export const listTools = operation({
  name: 'list-tools',
  description:
    'List the providers that could review, those that do by default, and the reviews left this hour.',
  effect: 'read',
  input: object({}),
  output: object({
    tools: array(object(rosterFields)),
    default_tools: array(string()),
    reviews_left: object({ spec: integer(), fidelity: integer() }),
    fallback_reason: optional(string()),
  }),
  examples: [{}],
  run: (_, { project, use }) => {
    const configuration = configurationOf(project);
    const panel = panelFor(project, 'spec');
    const isAbsent = panel instanceof FoundryError;

    return {
      tools: providerIds.map((id) => describeProvider(project, configuration, id)),
      default_tools: isAbsent ? [] : panel.seats.flat().map(labelOf),
      reviews_left: { spec: use(Allowance).left('spec'), fidelity: use(Allowance).left('fidelity') },
      fallback_reason: isAbsent ? panel.message : undefined,
    };
  },
});
