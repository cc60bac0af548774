import type { Message } from '../exchange.ts';
import { outputSchema } from './output-schema.ts';
import { endingOf, usageFrom, type Wire, type WireReply } from './wire.ts';

interface Delta {
  /** Some compatible servers send parts, of which thinking is one kind. */
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  tool_calls?: { index?: number; id?: string; function?: { name?: string; arguments?: string } }[];
}

interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null }[];
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number };
  } | null;
}

function turnsOf(message: Message): object[] {
  if (message.role === 'user') return [{ role: 'user', content: message.text }];
  if (message.role === 'tool') {
    return message.results.map(({ call, text }) => ({ role: 'tool', tool_call_id: call.id, content: text }));
  }

  const calls = message.toolCalls.map(({ id, name, arguments: args }) => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }));
  return [
    { role: 'assistant', content: message.text || null, tool_calls: calls.length > 0 ? calls : undefined },
  ];
}

function deltaOf({ choices }: Chunk): Delta {
  return choices?.[0]?.delta ?? choices?.[0]?.message ?? {};
}

function callsIn(deltas: Delta[]): WireReply['calls'] {
  const calls: WireReply['calls'] = [];
  const byIndex = new Map<number | undefined, WireReply['calls'][number]>();

  for (const { index, id, function: piece } of deltas.flatMap(({ tool_calls }) => tool_calls ?? [])) {
    let call = byIndex.get(index);
    // Some compatible servers give every call the same index, so a new id also starts a call.
    if (!call || (id && id !== call.id)) {
      call = { id, name: '', arguments: '' };
      calls.push(call);
      byIndex.set(index, call);
    }
    call.name ||= piece?.name ?? '';
    call.arguments += piece?.arguments ?? '';
  }
  return calls;
}

/** OpenAI's Chat Completions, which local servers speak too. */
export const chat: Wire<Chunk> = {
  name: 'chat',
  path: () => '/chat/completions',

  body: ({ id, model }, { system, messages, tools, schema, maxTokens, temperature }) => ({
    model,
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.flatMap(turnsOf)],
    // Ollama reads only the old name, and OpenAI's reasoning models only the new one.
    [id === 'local' ? 'max_tokens' : 'max_completion_tokens']: maxTokens,
    temperature,
    tools: tools?.map((tool) => ({ type: 'function', function: tool })),
    response_format: schema && {
      type: 'json_schema',
      json_schema: { name: 'answer', strict: true, schema: outputSchema(schema, true) },
    },
    stream: true,
    stream_options: { include_usage: true },
  }),

  textOf(chunk) {
    const content = deltaOf(chunk).content ?? '';
    return typeof content === 'string' ? content : content.map(({ text }) => text).join('');
  },

  eventsOf: (whole: Chunk) => [whole],

  reply(chunks) {
    const deltas = chunks.map(deltaOf);
    const refusal = deltas.map((delta) => delta.refusal ?? '').join('');
    const finish = chunks.map(({ choices }) => choices?.[0]?.finish_reason).findLast(Boolean) ?? undefined;
    const usage = chunks.findLast((chunk) => chunk.usage)?.usage;
    const hasNoChoice = usage && chunks.every(({ choices }) => !choices?.length);
    const reason = hasNoChoice ? 'no choices' : finish;

    return {
      text: chunks.map(chat.textOf).join(''),
      calls: callsIn(deltas),
      usage: usageFrom({
        input: usage?.prompt_tokens,
        cacheRead: usage?.prompt_tokens_details?.cached_tokens,
        cacheWrite: usage?.prompt_tokens_details?.cache_write_tokens,
        output: usage?.completion_tokens,
      }),
      ending: refusal
        ? 'refused'
        : endingOf(reason, {
            stop: 'done',
            eos: 'done',
            eos_token: 'done',
            tool_calls: 'done',
            length: 'truncated',
            content_filter: 'refused',
          }),
      reason: refusal || reason,
    };
  },
};
