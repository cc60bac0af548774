import type { Message } from '../exchange.ts';
import { outputSchema } from './output-schema.ts';
import { endingOf, madeUpId, usageFrom, type Wire } from './wire.ts';

interface Part {
  text?: string;
  thought?: boolean;
  functionCall?: { id?: string; name: string; args?: unknown };
}

interface Event {
  candidates?: { content?: { parts?: Part[] }; finishReason?: string }[];
  promptFeedback?: { blockReason?: string };
  usageMetadata?: {
    promptTokenCount?: number;
    cachedContentTokenCount?: number;
    candidatesTokenCount?: number;
    thoughtsTokenCount?: number;
  };
}

/** Google's stand-in for the signature of a call that another model made. */
const foreignSignature = 'skip_thought_signature_validator';

export function geminiModel(model: string): string {
  return `models/${encodeURIComponent(model.replace(/^models\//, ''))}`;
}

function vendorsId(id: string): string | undefined {
  return id.startsWith(madeUpId) ? undefined : id;
}

function turnOf(message: Message): object {
  if (message.role === 'user') return { role: 'user', parts: [{ text: message.text }] };
  if (message.role === 'tool') {
    const parts = message.results.map(({ call: { id, name }, text, isError }) => ({
      functionResponse: { id: vendorsId(id), name, response: { [isError ? 'error' : 'output']: text } },
    }));
    return { role: 'user', parts };
  }

  const parts = message.native?.content ?? [
    ...(message.text ? [{ text: message.text }] : []),
    ...message.toolCalls.map(({ id, name, arguments: args }) => ({
      functionCall: { id: vendorsId(id), name, args },
      thoughtSignature: foreignSignature,
    })),
  ];
  return { role: 'model', parts };
}

function partsOf({ candidates }: Event): Part[] {
  return candidates?.[0]?.content?.parts ?? [];
}

export const gemini: Wire<Event> = {
  name: 'gemini',
  path: (model) => `/${geminiModel(model)}:streamGenerateContent?alt=sse`,

  body: (_, { system, messages, tools, schema, maxTokens, temperature }) => ({
    contents: messages.map(turnOf),
    systemInstruction: system ? { role: 'user', parts: [{ text: system }] } : undefined,
    tools: tools && [
      {
        functionDeclarations: tools.map(({ parameters, ...tool }) => ({
          ...tool,
          parametersJsonSchema: parameters,
        })),
      },
    ],
    generationConfig: {
      maxOutputTokens: maxTokens,
      temperature,
      responseMimeType: schema && 'application/json',
      responseJsonSchema: schema && outputSchema(schema),
    },
  }),

  textOf: (event) =>
    partsOf(event)
      .map(({ text = '', thought }) => (thought ? '' : text))
      .join(''),

  eventsOf: (whole: Event) => [whole],

  reply(events) {
    const parts = events.flatMap(partsOf);
    const usage = events.findLast(({ usageMetadata }) => usageMetadata)?.usageMetadata;
    const blocked = events.find(({ promptFeedback }) => promptFeedback?.blockReason)?.promptFeedback;
    const hasNoCandidate = events.length > 0 && events.every(({ candidates }) => !candidates?.length);
    const finish = events.map(({ candidates }) => candidates?.[0]?.finishReason).findLast(Boolean);
    const reason = hasNoCandidate ? 'no candidates' : finish;

    return {
      text: events.map(gemini.textOf).join(''),
      calls: parts
        .flatMap(({ functionCall }) => functionCall ?? [])
        .map(({ id, name, args = {} }) => ({ id, name, arguments: JSON.stringify(args) })),
      native: parts,
      usage: usageFrom({
        input: usage?.promptTokenCount,
        cacheRead: usage?.cachedContentTokenCount,
        output: (usage?.candidatesTokenCount ?? 0) + (usage?.thoughtsTokenCount ?? 0),
      }),
      ending: blocked
        ? 'refused'
        : endingOf(reason, {
            STOP: 'done',
            MAX_TOKENS: 'truncated',
            CONTINUATION: 'truncated',
            SAFETY: 'refused',
            RECITATION: 'refused',
            PROHIBITED_CONTENT: 'refused',
          }),
      reason: blocked?.blockReason ?? reason,
    };
  },
};
