import { pageOfText } from '../../platform/text-page.ts';
import type { Call } from '../call.ts';
import type { Project } from '../project.ts';
import { ask } from './ask.ts';
import type { ModelRequest, Usage } from './exchange.ts';
import { asJob, type Completed, type StillRunning } from './job.ts';
import { inDollars } from './prices.ts';
import { labelOf, type Provider } from './providers.ts';

export interface Executed {
  provider_id: string;
  model?: string;
  content: string;
  usage?: { input_tokens: number; cached_tokens: number; output_tokens: number };
  cost_usd: number | string;
  notes?: string[];
}

const longestContent = 30_000;

function shown({ input, cacheRead, output }: Usage): Executed['usage'] {
  return { input_tokens: input, cached_tokens: cacheRead, output_tokens: output };
}

/** Sends one prompt as a job, into whose log the answer streams. */
export function executePrompt(
  project: Project,
  call: Call,
  providers: Provider[],
  request: ModelRequest,
): Promise<Completed<Executed> | StillRunning> {
  return asJob(project, call, `ask ${providers.map(labelOf).join(' or ')}`, async (log, signal) => {
    const notes: string[] = [];
    const { provider, model, message, usage, cost } = await ask(project, providers, request, {
      signal,
      onText: (text) => log.write(text),
      onNote: (note) => {
        notes.push(note);
        log.write(`\n[${note}]\n`);
      },
    });

    const { text, next_cursor } = pageOfText(message.text, undefined, longestContent);
    if (next_cursor) {
      const size = Buffer.byteLength(message.text);
      notes.push(`content is the first ${next_cursor} of ${size} bytes. job(action="log") pages all of it.`);
    }

    return {
      provider_id: provider,
      model,
      content: text,
      usage: usage && shown(usage),
      cost_usd: inDollars(cost),
      notes: notes.length > 0 ? notes : undefined,
    };
  });
}
