import type { Message } from '../exchange.ts';
import { outputSchema } from './output-schema.ts';
import { endingOf, usageFrom, type Wire } from './wire.ts';

interface Response {
  status?: string;
  incomplete_details?: { reason?: string } | null;
  output?: {
    type: string;
    content?: { type: string; text?: string; refusal?: string }[];
    call_id?: string;
    name?: string;
    arguments?: string;
  }[];
  usage?: {
    input_tokens?: number;
    output_tokens?: number;
    input_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number };
  };
}

interface Event {
  type: string;
  delta?: string;
  response?: Response;
}

function itemsOf(message: Message): unknown[] {
  if (message.role === 'user') return [{ role: 'user', content: message.text }];
  if (message.role === 'tool') {
    return message.results.map(({ call, text }) => ({
      type: 'function_call_output',
      call_id: call.id,
      output: text,
    }));
  }

  return (
    message.native?.content ?? [
      ...(message.text ? [{ role: 'assistant', content: message.text }] : []),
      ...message.toolCalls.map(({ id, name, arguments: args }) => ({
        type: 'function_call',
        call_id: id,
        name,
        arguments: JSON.stringify(args),
      })),
    ]
  );
}

/** OpenAI's Responses API: the only one in which its newer models can both think and call tools. */
export const responses: Wire<Event> = {
  name: 'responses',
  path: () => '/responses',

  body: ({ model }, { system, messages, tools, schema, maxTokens, temperature }) => ({
    model,
    instructions: system,
    input: messages.flatMap(itemsOf),
    max_output_tokens: maxTokens,
    temperature,
    tools: tools?.map((tool) => ({ type: 'function', ...tool, strict: false })),
    text: schema && {
      format: { type: 'json_schema', name: 'answer', strict: true, schema: outputSchema(schema, true) },
    },
    // The vendor keeps nothing, so the thinking has to travel with the conversation.
    store: false,
    include: ['reasoning.encrypted_content'],
    stream: true,
  }),

  textOf: ({ type, delta }) => (type === 'response.output_text.delta' ? (delta ?? '') : ''),
  eventsOf: (response: Response) => [{ type: `response.${response.status}`, response }],

  reply(events) {
    const last = events.findLast(
      ({ type }) => type === 'response.completed' || type === 'response.incomplete',
    );
    const { status, incomplete_details, output = [], usage } = last?.response ?? {};
    const parts = output.flatMap(({ type, content = [] }) => (type === 'message' ? content : []));
    const refusal = parts.map((part) => part.refusal ?? '').join('');
    const reason = incomplete_details?.reason ?? status;

    return {
      text: parts.map(({ text }) => text ?? '').join(''),
      calls: output
        .filter(({ type }) => type === 'function_call')
        .map(({ call_id, name = '', arguments: args = '' }) => ({ id: call_id, name, arguments: args })),
      native: output,
      usage: usageFrom({
        input: usage?.input_tokens,
        cacheRead: usage?.input_tokens_details?.cached_tokens,
        cacheWrite: usage?.input_tokens_details?.cache_write_tokens,
        output: usage?.output_tokens,
      }),
      ending: refusal
        ? 'refused'
        : endingOf(reason, {
            completed: 'done',
            incomplete: 'truncated',
            max_output_tokens: 'truncated',
            content_filter: 'refused',
          }),
      reason: refusal || reason,
    };
  },
};
