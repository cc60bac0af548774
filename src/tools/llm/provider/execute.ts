import { configurationOf } from '../../../core/llm/configuration.ts';
import type { ModelRequest } from '../../../core/llm/exchange.ts';
import { executePrompt } from '../../../core/llm/execute.ts';
import { switchedOff } from '../../../core/llm/features.ts';
import { preview } from '../../../core/llm/preview.ts';
import { tryChooseProviders } from '../../../core/llm/selection.ts';
import { temperatureRange, timeoutRange, tokenRange } from '../../../core/llm/settings.ts';
import { withoutCredentials } from '../../../core/secrets.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { array, integer, number, object, optional, string, text } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { costField, dryRunArgument, modelCallFields } from '../fields.ts';

export const execute = operation({
  name: 'execute',
  description:
    "Send one prompt to a model. Without provider_id, the user's providers are tried in order. A long call answers running, with a job_id.",
  effect: 'run',
  input: object({
    prompt: text(undefined, { maxLength: 2_000_000 }),
    provider_id: optional(string()),
    model: optional(string()),
    max_tokens: optional(integer(undefined, tokenRange)),
    temperature: optional(number(undefined, temperatureRange)),
    timeout: optional(number('Seconds', timeoutRange)),
    dry_run: dryRunArgument,
  }),
  output: object({
    ...modelCallFields,
    provider_id: optional(string()),
    model: optional(string()),
    content: optional(string()),
    usage: optional(object({ input_tokens: integer(), cached_tokens: integer(), output_tokens: integer() })),
    cost_usd: optional(costField),
    notes: optional(array(string())),
  }),
  examples: [{ prompt: 'Name three risks of a shared lock file.', max_tokens: 2_000, dry_run: true }],
  run: (args, { project, call, warn }) => {
    const { prompt, provider_id, model, max_tokens: maxTokens, temperature, timeout, dry_run } = args;
    if (prompt.trim() === '')
      throw new FoundryError('VALIDATION_ERROR', 'prompt is empty.', 'Say what to ask.');

    const safePrompt = withoutCredentials(project, prompt);
    if (safePrompt !== prompt) warn('Credentials in the prompt were replaced by ***.');
    for (const warning of configurationOf(project).warnings) warn(warning);

    const request: ModelRequest = {
      messages: [{ role: 'user', text: safePrompt }],
      maxTokens,
      temperature,
      timeout,
    };
    const wish = { providers: provider_id ? [provider_id] : [], model };
    const providers = switchedOff(project, 'llm_tools') ?? tryChooseProviders(project, wish);

    if (!(providers instanceof FoundryError)) {
      return dry_run
        ? preview(project, providers, request)
        : executePrompt(project, call, providers, request);
    }
    if (!dry_run) throw providers;

    warn(`Nothing would be sent. ${providers.message} ${providers.remediation}`);
    return preview(project, [], request);
  },
});
