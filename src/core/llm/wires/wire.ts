import type { Schema } from '../../../platform/schema.ts';
import type { Message, ToolDefinition, Usage } from '../exchange.ts';
import type { ApiProvider } from '../providers.ts';

/** A request with its defaults filled in. A message keeps `native` only if this wire and model made it. */
export interface WireRequest {
  system?: string;
  messages: Message[];
  tools?: ToolDefinition[];
  /** Present only if the vendor can enforce it. */
  schema?: Schema;
  maxTokens: number;
  temperature?: number;
}

/** Starts the id of a tool call to which the vendor gave none. */
export const madeUpId = 'foundry_';

export type Ending = 'done' | 'truncated' | 'refused' | 'unusable';

export interface WireReply {
  text: string;
  /** The arguments are JSON text, as the model wrote them. */
  calls: { id?: string; name: string; arguments: string }[];
  native?: unknown[];
  usage?: Usage;
  /** Undefined when the stream broke off. */
  ending?: Ending;
  /** The vendor's word for the ending. */
  reason?: string;
}

/** One vendor's format for a streamed answer. Every function is pure. */
export interface Wire<Event = never> {
  name: string;
  path(model: string): string;
  body(provider: ApiProvider, request: WireRequest): object;
  /** What an event adds to the answer's text. */
  textOf(event: Event): string;
  reply(events: Event[]): WireReply;
  /** The events that a whole answer stands for: some gateways do not stream. */
  eventsOf(whole: never): Event[];
}

/** Makes a vendor's counts safe to do arithmetic on. Without both totals there is no usage. */
export function usageFrom(counts: { [Name in keyof Usage]?: number | null }): Usage | undefined {
  const { input, cacheRead, cacheWrite, output } = counts;
  const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && Number(value) >= 0;
  if (!isCount(input) || !isCount(output)) return undefined;

  return {
    input,
    cacheRead: isCount(cacheRead) ? cacheRead : 0,
    cacheWrite: isCount(cacheWrite) ? cacheWrite : 0,
    output,
  };
}

export function endingOf(reason: string | undefined, known: Record<string, Ending>): Ending | undefined {
  if (!reason) return undefined;
  return Object.hasOwn(known, reason) ? known[reason] : 'unusable';
}
