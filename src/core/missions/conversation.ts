import { FoundryError, messageOf } from '../../platform/errors.ts';
import { suggest } from '../../platform/nearest.ts';
import { clip, quoted } from '../../platform/text.ts';
import type { Answer, Message, ToolCall, ToolResult } from '../llm/exchange.ts';
import type { ModelTool } from './model-tool.ts';

export interface Conversation<Value> {
  prompt: string;
  tools: ModelTool[];
  /** What is wrong with a final answer. The model is told, and tries again. */
  objections?: (value: Value) => string[];
}

export interface Speaker<Value> {
  maxTurns: number;
  signal: AbortSignal;
  send(messages: Message[]): Promise<Pick<Answer<Value>, 'message' | 'value'>>;
  think(text: string): Promise<void>;
}

const mostBadAnswers = 3;
const mostCallsATurn = 40;
const longestResult = 24_000;
const mostCharacters = 6_000_000;

async function resultOf(call: ToolCall, tools: ModelTool[]): Promise<ToolResult> {
  const tool = tools.find(({ name }) => name === call.name);
  const names = tools.map(({ name }) => name);

  try {
    if (!tool) throw new Error(`You have no tool ${quoted(call.name)}. ${suggest(call.name, names)}`);
    return { call, text: clip(await tool.run(call.arguments), longestResult) || 'Nothing.' };
  } catch (error) {
    return { call, text: messageOf(error), isError: true };
  }
}

async function useTools(calls: ToolCall[], tools: ModelTool[], speaker: Speaker<unknown>): Promise<Message> {
  const results: ToolResult[] = [];

  for (const call of calls.slice(0, mostCallsATurn)) {
    speaker.signal.throwIfAborted();
    const subject = Object.values(call.arguments).find((value) => typeof value === 'string') ?? '';
    const { path = subject } = call.arguments;

    await speaker.think(clip(`${call.name} ${path}`.trim(), 120));
    results.push(await resultOf(call, tools));
  }

  const text = `Not run: a turn may make ${mostCallsATurn} calls.`;
  const skipped = calls.slice(mostCallsATurn).map((call) => ({ call, text, isError: true }));
  return { role: 'tool', results: [...results, ...skipped] };
}

/** `native` repeats a turn in the vendor's form, and a result repeats its `call`. */
function sizeOf(messages: Message[]): number {
  return JSON.stringify(messages, (key, value) => (key === 'native' || key === 'call' ? undefined : value))
    .length;
}

function unusable(error: unknown): string {
  if (error instanceof FoundryError && error.code === 'AI_INVALID_RESPONSE') return error.message;
  throw error;
}

/** Asks, and runs the tools that the model calls, until it gives a final answer that can be used. */
export async function converse<Value>(
  { prompt, tools, objections }: Conversation<Value>,
  speaker: Speaker<Value>,
): Promise<{ text: string; value: Value }> {
  const messages: Message[] = [{ role: 'user', text: prompt }];

  for (let turn = 0, badAnswers = 0; turn < speaker.maxTurns; turn++) {
    if (sizeOf(messages) > mostCharacters) {
      const message = `The conversation has grown past ${mostCharacters} characters.`;
      throw new FoundryError('LIMIT_EXCEEDED', message, 'Narrow the goal.');
    }

    const answer = await speaker.send(messages).catch(unusable);
    let complaint = typeof answer === 'string' ? answer : '';

    if (typeof answer !== 'string') {
      const { text, toolCalls } = answer.message;
      messages.push(answer.message);

      if (toolCalls.length > 0) {
        if (text.trim()) await speaker.think(text);
        messages.push(await useTools(toolCalls, tools, speaker));
        continue;
      }
      complaint = objections?.(answer.value as Value).join(' ') ?? '';
      if (!complaint) return { text, value: answer.value as Value };
    }

    if (++badAnswers === mostBadAnswers) {
      const message = `The model gave ${mostBadAnswers} answers that could not be used. The last: ${complaint}`;
      throw new FoundryError('AI_INVALID_RESPONSE', message, 'Use another model.');
    }
    await speaker.think(`Asking again: ${complaint}`);
    messages.push({ role: 'user', text: `Your answer could not be used: ${complaint}\nAnswer again.` });
  }

  const message = `The model had not finished after ${speaker.maxTurns} turns.`;
  throw new FoundryError('LIMIT_EXCEEDED', message, 'Narrow the goal, or raise missions.max_turns.');
}
