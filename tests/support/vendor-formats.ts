/* How each vendor streams an answer. tests/outside holds these against the vendors' own SDKs. */

export interface FakeAnswer {
  text?: string;
  toolCalls?: { name: string; arguments: object | string }[];
  /** Adds signed thinking, which the vendor wants back on the next turn. */
  thinking?: string;
  /** The vendor's own word, in place of the usual one. */
  finish?: string;
  /** In tokens. `input` includes `cached`, and `output` includes `thinking`. Null leaves usage out. */
  usage?: { input: number; output: number; cached?: number; thinking?: number } | null;
}

const usualUsage = { input: 100, output: 20 };

function pieces(text = '') {
  return text.match(/.{1,16}/gsu) ?? [];
}

function callsOf({ toolCalls = [] }: FakeAnswer) {
  return toolCalls.map(({ name, arguments: args }, index) => ({
    id: `call_${index + 1}`,
    name,
    args,
    json: typeof args === 'string' ? args : JSON.stringify(args),
  }));
}

function chat(answer: FakeAnswer, model: string) {
  const { text, finish, usage = usualUsage } = answer;
  const head = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model };
  const chunk = (delta, finish_reason = null) => ({ ...head, choices: [{ index: 0, delta, finish_reason }] });
  const calls = callsOf(answer);
  const counts = usage && {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    total_tokens: usage.input + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cached ?? 0 },
    completion_tokens_details: { reasoning_tokens: usage.thinking ?? 0 },
  };

  return [
    chunk({ role: 'assistant', content: null }),
    ...pieces(text).map((content) => chunk({ content })),
    ...calls.flatMap(({ id, name, json }, index) => [
      chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
      ...pieces(json).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    chunk({}, finish ?? (calls.length > 0 ? 'tool_calls' : 'stop')),
    ...(counts ? [{ ...head, choices: [], usage: counts }] : []),
    '[DONE]',
  ];
}

function responses(answer: FakeAnswer, model: string) {
  const { text, thinking, finish, usage = usualUsage } = answer;
  const part = { type: 'output_text', text, annotations: [] };
  const output = [
    ...(thinking
      ? [{ id: 'rs_1', type: 'reasoning', summary: [], encrypted_content: `signed:${thinking}` }]
      : []),
    ...(text
      ? [{ id: 'msg_1', type: 'message', role: 'assistant', status: 'completed', content: [part] }]
      : []),
    ...callsOf(answer).map(({ id, name, json }) => ({
      id: `fc_${id}`,
      type: 'function_call',
      call_id: id,
      name,
      arguments: json,
    })),
  ];
  const status = finish ? 'incomplete' : 'completed';
  const head = { id: 'resp_1', object: 'response', model, error: null };
  const counts = usage && {
    input_tokens: usage.input,
    output_tokens: usage.output,
    input_tokens_details: { cached_tokens: usage.cached ?? 0 },
  };

  return [
    { type: 'response.created', response: { ...head, status: 'in_progress', output: [] } },
    ...output.flatMap((item, output_index) => {
      const place = { item_id: item.id, output_index, content_index: 0 };
      const isMessage = item.type === 'message';
      const streamed = [
        { type: 'response.content_part.added', ...place, part: { ...part, text: '' } },
        ...pieces(text).map((delta) => ({ type: 'response.output_text.delta', ...place, delta })),
      ];
      return [
        {
          type: 'response.output_item.added',
          output_index,
          item: isMessage ? { ...item, content: [] } : item,
        },
        ...(isMessage ? streamed : []),
        { type: 'response.output_item.done', output_index, item },
      ];
    }),
    {
      type: `response.${status}`,
      response: {
        ...head,
        status,
        incomplete_details: finish ? { reason: finish } : null,
        output,
        usage: counts,
      },
    },
  ];
}

function anthropic(answer: FakeAnswer, model: string) {
  const { text, thinking, finish, usage = usualUsage } = answer;
  const calls = callsOf(answer);
  const blocks = [
    thinking && [
      { type: 'thinking', thinking: '', signature: '' },
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature: `signed:${thinking}` },
    ],
    text && [
      { type: 'text', text: '' },
      ...pieces(text).map((piece) => ({ type: 'text_delta', text: piece })),
    ],
    ...calls.map(({ id, name, json }) => [
      { type: 'tool_use', id, name, input: {} },
      ...pieces(json).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    ]),
  ].filter(Boolean) as object[][];
  const counts = usage && {
    input_tokens: usage.input - (usage.cached ?? 0),
    cache_read_input_tokens: usage.cached ?? 0,
    cache_creation_input_tokens: 0,
    output_tokens: 1,
  };
  const message = { id: 'msg_1', type: 'message', role: 'assistant', model, content: [], usage: counts };

  return [
    { type: 'message_start', message },
    { type: 'ping' },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: finish ?? (calls.length > 0 ? 'tool_use' : 'end_turn') },
      usage: usage && { input_tokens: null, output_tokens: usage.output },
    },
    { type: 'message_stop' },
  ];
}

function gemini(answer: FakeAnswer) {
  const { text, thinking, finish = 'STOP', usage = usualUsage } = answer;
  const parts = [
    ...(thinking ? [{ text: thinking, thought: true }] : []),
    ...pieces(text).map((piece) => ({ text: piece })),
    ...callsOf(answer).map(({ id, name, args }, index) => ({
      functionCall: { id, name, args },
      thoughtSignature: thinking && index === 0 ? `signed:${thinking}` : undefined,
    })),
  ];
  const usageMetadata = usage && {
    promptTokenCount: usage.input,
    cachedContentTokenCount: usage.cached,
    candidatesTokenCount: usage.output - (usage.thinking ?? 0),
    thoughtsTokenCount: usage.thinking,
  };

  return [
    ...parts.map((part) => ({ candidates: [{ content: { role: 'model', parts: [part] } }] })),
    { candidates: [{ finishReason: finish }], usageMetadata },
  ];
}

export const formats = { chat, responses, anthropic, gemini };
