import { maskText } from '../../../platform/secrets.ts';
import { paragraphs, shellLine } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { knownSecrets } from '../../secrets.ts';
import { type Delivery, schemaInstruction } from '../delivery.ts';
import type { Message, ModelRequest, Settlement } from '../exchange.ts';
import { oneLine, ProviderFailure } from '../failure.ts';
import { nanodollars } from '../prices.ts';
import type { AgentProvider } from '../providers.ts';
import { agents } from './agents.ts';
import { runAgent } from './run.ts';

function paragraphOf(message: Message): string {
  if (message.role === 'tool') return message.results.map(({ text }) => text).join('\n\n');
  return message.role === 'user' ? message.text : `You answered:\n${message.text}`;
}

export function agentDelivery(project: Project, provider: AgentProvider, request: ModelRequest): Delivery {
  const { id, model } = provider;
  const { system, messages, schema, workspace, spendingCap, maxTokens, temperature } = request;
  const { program, args: always, modes, capOption, read } = agents[id];
  const { args: modeArgs = [], env } = modes[workspace?.mode ?? 'read-only'];
  const cap =
    capOption && spendingCap !== undefined ? [capOption, (spendingCap / 1e9).toFixed(9)] : undefined;
  const args = [...always, ...(model ? ['--model', model] : []), ...(cap ?? []), ...modeArgs];

  const payload = paragraphs(system, ...messages.map(paragraphOf), schema && schemaInstruction(schema));
  const hasSampling = maxTokens !== undefined || temperature !== undefined;

  return {
    destination: shellLine([program, ...args]),
    payload,
    worstCase: (cap && spendingCap) ?? 'unmetered',
    estimate: 'unmetered',
    notes: hasSampling ? [`${id} takes neither max_tokens nor temperature.`] : [],

    async attempt(signal, onText) {
      const run = { args, input: payload, env, folder: workspace?.folder, signal };
      const { exitCode, stdout, stderr } = await runAgent(project, provider, run);
      const { text, error, usage, dollars } = read(stdout);
      const secrets = knownSecrets(project);
      const cost = typeof dollars === 'number' && dollars >= 0 ? nanodollars(dollars) : 'unmetered';
      const settlement: Settlement = { outcome: 'succeeded', cost, usage };

      if (error || exitCode !== 0 || typeof text !== 'string') {
        const words = oneLine(error ?? (stderr.trim() || stdout.trim() || 'it gave no answer'), secrets);
        throw new ProviderFailure(id, 'agent', `failed (exit code ${exitCode}): ${words}`, {
          settlement: cost === 'unmetered' ? undefined : settlement,
        });
      }

      // Unlike a model behind an API, a CLI can read files and its own variables.
      const safe = maskText(text, secrets);
      onText?.(safe);
      return { message: { role: 'assistant', text: safe, toolCalls: [] }, usage, cost, settlement };
    },
  };
}
