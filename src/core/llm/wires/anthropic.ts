import { tryParseJson } from '../../../platform/json.ts';
import type { Message, Usage } from '../exchange.ts';
import { outputSchema } from './output-schema.ts';
import { endingOf, usageFrom, type Wire } from './wire.ts';

interface Block {
  type: string;
  text?: string;
  thinking?: string;
  signature?: string;
  id?: string;
  name?: string;
  input?: unknown;
}

export interface AnthropicUsage {
  input_tokens?: number | null;
  cache_read_input_tokens?: number | null;
  cache_creation_input_tokens?: number | null;
  output_tokens?: number | null;
}

interface Event {
  type: string;
  index?: number;
  message?: { usage?: AnthropicUsage };
  content_block?: Block;
  delta?: {
    text?: string;
    thinking?: string;
    signature?: string;
    partial_json?: string;
    stop_reason?: string;
  };
  usage?: AnthropicUsage;
}

/** Anthropic counts cached tokens apart from the input. */
export function anthropicUsage(usage: AnthropicUsage = {}): Usage | undefined {
  const cacheRead = usage.cache_read_input_tokens ?? 0;
  const cacheWrite = usage.cache_creation_input_tokens ?? 0;
  const input = (usage.input_tokens ?? Number.NaN) + cacheRead + cacheWrite;
  return usageFrom({ input, cacheRead, cacheWrite, output: usage.output_tokens });
}

function turnOf(message: Message): object {
  if (message.role === 'user') return { role: 'user', content: message.text };
  if (message.role === 'tool') {
    const content = message.results.map(({ call, text, isError }) => ({
      type: 'tool_result',
      tool_use_id: call.id,
      content: text,
      is_error: isError,
    }));
    return { role: 'user', content };
  }

  const content = message.native?.content ?? [
    ...(message.text ? [{ type: 'text', text: message.text }] : []),
    ...message.toolCalls.map(({ id, name, arguments: input }) => ({ type: 'tool_use', id, name, input })),
  ];
  return { role: 'assistant', content };
}

function blocksIn(events: Event[]): { block: Block; json: string }[] {
  const blocks = new Map<number | undefined, { block: Block; json: string }>();

  for (const { index, content_block, delta } of events) {
    if (content_block) blocks.set(index, { block: { ...content_block }, json: '' });
    const open = blocks.get(index);
    if (!open || !delta) continue;

    open.json += delta.partial_json ?? '';
    for (const field of ['text', 'thinking', 'signature'] as const) {
      if (delta[field]) open.block[field] = (open.block[field] ?? '') + delta[field];
    }
  }
  return [...blocks.values()];
}

/** Anthropic's Messages API. This version of it has no temperature. */
export const anthropic: Wire<Event> = {
  name: 'anthropic',
  path: () => '/messages',

  body: ({ model }, { system, messages, tools, schema, maxTokens }) => ({
    model,
    max_tokens: maxTokens,
    system,
    messages: messages.map(turnOf),
    tools: tools?.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: parameters,
    })),
    output_config: schema && { format: { type: 'json_schema', schema: outputSchema(schema) } },
    stream: true,
  }),

  textOf: ({ delta, content_block }) => delta?.text ?? content_block?.text ?? '',

  eventsOf: (whole: { content: Block[]; stop_reason?: string; usage?: AnthropicUsage }) => [
    ...whole.content.map((content_block, index) => ({ type: 'content_block_start', index, content_block })),
    { type: 'message_delta', delta: { stop_reason: whole.stop_reason }, usage: whole.usage },
  ],

  reply(events) {
    const blocks = blocksIn(events);
    const reason = events.findLast(({ delta }) => delta?.stop_reason)?.delta?.stop_reason;
    const ending = endingOf(reason, {
      end_turn: 'done',
      stop_sequence: 'done',
      tool_use: 'done',
      max_tokens: 'truncated',
      model_context_window_exceeded: 'truncated',
      pause_turn: 'truncated',
      refusal: 'refused',
    });

    // Later counts are cumulative, and null where they have nothing new.
    const counts = events.flatMap(({ message, usage }) => Object.entries(message?.usage ?? usage ?? {}));

    return {
      text: events.map(anthropic.textOf).join(''),
      calls: blocks
        .filter(({ block }) => block.type === 'tool_use')
        .map(({ block: { id, name = '', input = {} }, json }) => ({
          id,
          name,
          arguments: json || JSON.stringify(input),
        })),
      // The API refuses an empty text block, even one of its own.
      native: blocks
        .filter(({ block }) => block.text !== '')
        .map(({ block, json }) => (json ? { ...block, input: tryParseJson(json) } : block)),
      usage: anthropicUsage(Object.fromEntries(counts.filter(([, count]) => count !== null))),
      ending,
      reason,
    };
  },
};
