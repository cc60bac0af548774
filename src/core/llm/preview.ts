import { join, relative } from 'node:path';
import { replaceFile } from '../../platform/replace-file.ts';
import { clip } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { deliveryFor } from './ask.ts';
import { tokensIn } from './delivery.ts';
import type { ModelRequest } from './exchange.ts';
import { inDollars } from './prices.ts';
import type { Provider } from './providers.ts';

export interface Recipient {
  provider: string;
  model?: string;
  destination: string;
  input_tokens: number;
  estimated_cost_usd: number | string;
  max_cost_usd: number | string;
  /** Holds exactly what would be sent. */
  payload_file: string;
}

export interface Preview {
  status: 'dry_run';
  recipients: Recipient[];
  /** The start of the prompt. */
  prompt: string;
}

/** What would be sent, to whom, and at what cost. Nothing is. */
export function preview(project: Project, providers: Provider[], request: ModelRequest): Preview {
  const recipients = providers.map((provider, index): Recipient => {
    const { destination, payload, estimate, worstCase } = deliveryFor(project, provider, request);
    const file = join(project.localFolder('llm'), `dry-run-${index + 1}.txt`);
    replaceFile(file, payload, { durable: false });

    return {
      provider: provider.id,
      model: provider.model,
      destination,
      input_tokens: tokensIn(payload),
      estimated_cost_usd: inDollars(estimate),
      max_cost_usd: inDollars(worstCase),
      payload_file: relative(project.root, file),
    };
  });

  const prompt = request.messages.map((message) => (message.role === 'user' ? message.text : '')).join('\n');
  return { status: 'dry_run', recipients, prompt: clip(prompt, 1_000) };
}
