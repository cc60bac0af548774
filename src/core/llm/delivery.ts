import type { AssistantMessage, CallOptions, Cost, Settlement, Usage } from './exchange.ts';

/** A request made ready for one provider. Making it sends nothing, so it is also what a dry run shows. */
export interface Delivery {
  /** An address or a command line. */
  destination: string;
  /** Exactly what is sent. */
  payload: string;
  worstCase: Cost;
  /** The likely cost, for a dry run. */
  estimate: Cost;
  notes: string[];
  /** One attempt. It throws a `ProviderFailure` unless the provider finished an answer. */
  attempt(signal: AbortSignal, onText: CallOptions['onText']): Promise<Delivered>;
}

export interface Delivered {
  message: AssistantMessage;
  usage?: Usage;
  cost: Cost;
  settlement: Settlement;
}

/** A rough count, for estimates only. */
export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3.5);
}

export function schemaInstruction(schema: object): string {
  return `Answer with one JSON object and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`;
}
