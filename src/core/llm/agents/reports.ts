import { tryParseJson } from '../../../platform/json.ts';
import type { Usage } from '../exchange.ts';
import { type AnthropicUsage, anthropicUsage } from '../wires/anthropic.ts';
import { usageFrom } from '../wires/wire.ts';

export interface AgentReport {
  /** Undefined unless the CLI finished an answer. */
  text?: string;
  error?: string;
  usage?: Usage;
  dollars?: number;
}

interface ResultObject {
  is_error?: boolean;
  subtype?: string;
  stop_reason?: string;
  result?: string;
  total_cost_usd?: number;
  usage?: AnthropicUsage;
}

interface CodexEvent {
  type?: string;
  message?: string;
  error?: { message?: string };
  item?: { type?: string; text?: string };
  usage?: { input_tokens?: number; cached_input_tokens?: number; output_tokens?: number };
}

interface GeminiResult {
  response?: string;
  error?: { message?: string };
  stats?: { models?: Record<string, { tokens?: Record<string, number> }> };
}

interface OpencodeEvent {
  type?: string;
  error?: { name?: string; data?: { message?: string } };
  part?: {
    text?: string;
    reason?: string;
    cost?: number;
    tokens?: { input?: number; output?: number; cache?: { read?: number; write?: number } };
  };
}

function jsonLines<Event>(stdout: string): Event[] {
  const lines = stdout.match(/^[ \t]*[{[][^\n]*/gm) ?? [];
  return lines.flatMap((line) => (tryParseJson(line) as Event | undefined) ?? []);
}

function sum<Item>(items: Item[], amount: (item: Item) => number | undefined): number {
  return items.reduce((total, item) => total + (amount(item) ?? 0), 0);
}

export function readResultObject(stdout: string): AgentReport {
  const found = jsonLines<ResultObject>(stdout).at(-1) ?? {};
  const { is_error, subtype = 'success', stop_reason = '', result, total_cost_usd, usage } = found;
  const stoppedShort = ['max_tokens', 'refusal'].includes(stop_reason) ? stop_reason : undefined;

  return {
    text: result,
    error: is_error || subtype !== 'success' ? result || subtype : stoppedShort,
    usage: anthropicUsage(usage),
    dollars: total_cost_usd,
  };
}

export function readCodex(stdout: string): AgentReport {
  const events = jsonLines<CodexEvent>(stdout);
  // An `error` that the turn outlives was only a reconnection.
  const end = events.findLast(({ type = '' }) => ['turn.completed', 'turn.failed', 'error'].includes(type));
  if (end?.type !== 'turn.completed') return { error: end?.error?.message ?? end?.message };

  const { input_tokens: input, cached_input_tokens: cacheRead, output_tokens: output } = end.usage ?? {};
  const answer = events.findLast(
    ({ type, item }) => type === 'item.completed' && item?.type === 'agent_message',
  );
  return { text: answer?.item?.text, usage: usageFrom({ input, cacheRead, output }) };
}

export function readGemini(stdout: string): AgentReport {
  const { response, error, stats } = (tryParseJson(stdout.slice(stdout.search(/^\{/m))) ??
    {}) as GeminiResult;
  const total = (name: string): number =>
    sum(Object.values(stats?.models ?? {}), ({ tokens }) => tokens?.[name]);
  const output = total('candidates') + total('thoughts');

  return {
    text: response,
    error: error && (error.message ?? 'an error'),
    usage: stats && usageFrom({ input: total('prompt'), cacheRead: total('cached'), output }),
  };
}

export function readOpencode(stdout: string): AgentReport {
  const events = jsonLines<OpencodeEvent>(stdout);
  const failure = events.find(({ type }) => type === 'error');
  const steps = events.flatMap(({ type, part }) => (type === 'step_finish' && part ? part : []));
  const stoppedShort = steps.at(-1)?.reason === 'length' ? 'its answer was cut short' : undefined;

  const cacheRead = sum(steps, ({ tokens }) => tokens?.cache?.read);
  const cacheWrite = sum(steps, ({ tokens }) => tokens?.cache?.write);
  const input = sum(steps, ({ tokens }) => tokens?.input) + cacheRead + cacheWrite;

  return {
    text: events.findLast(({ type }) => type === 'text')?.part?.text,
    error: failure ? (failure.error?.data?.message ?? failure.error?.name ?? 'an error') : stoppedShort,
    usage: usageFrom({ input, cacheRead, cacheWrite, output: sum(steps, ({ tokens }) => tokens?.output) }),
    // It reports 0 for a model whose price it lacks.
    dollars: sum(steps, ({ cost }) => cost) || undefined,
  };
}
