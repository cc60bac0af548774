import { Breakers } from '../../../core/llm/breakers.ts';
import { parseChoice } from '../../../core/llm/choice.ts';
import { configurationOf } from '../../../core/llm/configuration.ts';
import { switchedOff } from '../../../core/llm/features.ts';
import { healthOf } from '../../../core/llm/health.ts';
import { describeProvider } from '../../../core/llm/roster.ts';
import { choice, integer, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { rosterFields } from '../fields.ts';

export const status = operation({
  name: 'status',
  description:
    "Show a provider's circuit breaker, and probe it if it is configured: its list of models, or a CLI's version. The probe is free.",
  effect: 'run',
  input: object({ provider_id: string() }),
  output: object({
    ...rosterFields,
    health: choice(['healthy', 'unhealthy', 'not_probed']),
    detail: optional(string()),
    latency_ms: optional(integer()),
    breaker: optional(
      object({
        state: choice(['closed', 'open', 'half_open']),
        failures: integer(),
        last_error: optional(string()),
        retry_after_seconds: optional(integer()),
      }),
    ),
  }),
  examples: [{ provider_id: 'anthropic' }],
  run: async ({ provider_id }, { project, use, call }) => {
    const { id } = parseChoice(provider_id, 'provider_id');
    const configuration = configurationOf(project);
    const entry = describeProvider(project, configuration, id);
    const provider = configuration.usable.get(id);
    const detail = switchedOff(project, 'llm_tools')?.message;
    if (!provider || !entry.available || detail) return { ...entry, health: 'not_probed' as const, detail };

    const health = await healthOf(project, provider, call.signal);
    return { ...entry, ...health, breaker: use(Breakers).stateOf(provider) };
  },
});
