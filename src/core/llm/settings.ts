import { userOnly } from '../../platform/config.ts';
import {
  array,
  boolean,
  choice,
  integer,
  number,
  object,
  optional,
  record,
  string,
  withDefault,
} from '../../platform/schema.ts';

const apiIds = ['openai', 'anthropic', 'gemini', 'local'] as const;
const agentIds = ['claude', 'codex', 'gemini-cli', 'cursor-agent', 'opencode'] as const;
export const providerIds = [...apiIds, ...agentIds] as const;

export type ApiId = (typeof apiIds)[number];
export type AgentId = (typeof agentIds)[number];
export type ProviderId = ApiId | AgentId;

export const timeoutRange = { minimum: 0.01, maximum: 3_600 };
export const tokenRange = { minimum: 1, maximum: 1_000_000 };
export const temperatureRange = { minimum: 0, maximum: 2 };

const dollars = number(undefined, { minimum: 0, maximum: 10_000 });

const endpoint = object({
  api_key: userOnly(optional(string("This provider's key."))),
  base_url: userOnly(optional(string("This provider's address."))),
  model: userOnly(optional(string("This provider's model."))),
});

function perHour(kind: string, value: number) {
  const description = `${kind} reviews an hour that may call a model. A project's file can only lower it.`;
  return withDefault(integer(description, { minimum: 0, maximum: 10_000 }), value);
}

function feature(description: string) {
  return withDefault(boolean(`${description} A project's file can only turn it off.`), true);
}

/*
 * The first four keys are not `userOnly`, which would make the whole file an error: projects do write them,
 * and `configuration.ts` can say more exactly why one has no effect.
 */
export const llmSettings = {
  llm: object({
    provider: optional(
      choice(providerIds, "The first provider. A project's file can only pick one whose key you set."),
    ),
    api_key: optional(string("The key of `llm.provider`. Ignored in a project's file.")),
    base_url: optional(string("The address of `llm.provider`. Never taken from a project's file.")),
    organization: optional(string("The OpenAI organization. Ignored in a project's file.")),
    model: optional(string('The model of the first provider.')),
    providers: userOnly(
      optional(array(string(), 'The providers after the first, in order, each as `ID` or `ID:MODEL`.')),
    ),
    agent_env: userOnly(withDefault(array(string(), 'Names of more variables to give to agent CLIs.'), [])),
    timeout: withDefault(number('Seconds that one provider may take, with retries.', timeoutRange), 300),
    max_tokens: withDefault(integer('The longest answer, thinking included.', tokenRange), 8_192),
    temperature: optional(number('Sent only when set.', temperatureRange)),
    max_retries: userOnly(withDefault(integer('Retries of a call.', { minimum: 0, maximum: 10 }), 2)),
    spec_reviews_per_hour: perHour('Spec', 10),
    fidelity_reviews_per_hour: perHour('Fidelity', 20),
    embedding_model: userOnly(
      optional(string('Turns dense memory search on: `ID:MODEL`, or a model of `llm.provider`.')),
    ),
    prices: userOnly(
      withDefault(
        record(
          object({ input: dollars, output: dollars, cached_input: optional(dollars) }),
          'Dollars per million tokens, by model. They add to the built-in table.',
        ),
        {},
      ),
    ),
    openai: endpoint,
    anthropic: endpoint,
    gemini: endpoint,
    local: endpoint,
  }),

  features: object({
    llm_tools: feature('Let `provider` and `review` call models.'),
    llm_multi_provider: feature('Let a review ask several providers side by side.'),
    llm_fidelity_review: feature('Let a fidelity review send code to a model.'),
    llm_data_only_fallback: feature('Give structural findings when a review has no model.'),
  }),
};
