import type { Schema } from '../../platform/schema.ts';
import type { ProviderId } from './settings.ts';

/* What callers send to a model and get back, whichever provider serves it. All of it is plain JSON. */

export interface ToolDefinition {
  name: string;
  description: string;
  /** A JSON Schema, sent as it is. Checking a call's arguments is the caller's business. */
  parameters: object;
}

export interface ToolCall {
  id: string;
  name: string;
  arguments: Record<string, unknown>;
}

export interface ToolResult {
  call: ToolCall;
  text: string;
  isError?: boolean;
}

export interface AssistantMessage {
  role: 'assistant';
  text: string;
  toolCalls: ToolCall[];
  /** The turn in the vendor's own form, with the signed thinking that the same model needs to see again. */
  native?: { origin: string; content: unknown[] };
}

export type Message =
  { role: 'user'; text: string } | AssistantMessage | { role: 'tool'; results: ToolResult[] };

export interface Workspace {
  folder: string;
  mode: 'read-only' | 'workspace-write';
}

export interface ModelRequest<Value = unknown> {
  system?: string;
  messages: Message[];
  /** Only the HTTP providers take tools. */
  tools?: ToolDefinition[];
  /** An object's schema. An answer that calls no tool must fit it. */
  schema?: Schema<Value>;
  maxTokens?: number;
  temperature?: number;
  /** In seconds, for each provider that is tried. */
  timeout?: number;
  /** Where an agent CLI works. Without it, it runs read-only in an empty folder. */
  workspace?: Workspace;
  /** In nanodollars, for an agent CLI that can stop itself. It stops once past this, so it may overshoot. */
  spendingCap?: number;
}

/** In tokens. `input` includes the two cache counts, and `output` includes thinking. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

/** Whole nanodollars; `unknown` for a model with no price; `unmetered` for an agent CLI that reports none. */
export type Cost = number | 'unknown' | 'unmetered';

export interface Answer<Value = unknown> {
  provider: ProviderId;
  model?: string;
  /** To be added to `messages` as it is, when the conversation goes on. */
  message: AssistantMessage;
  /** Present when the request had a schema and the model called no tool. */
  value?: Value;
  usage?: Usage;
  cost: Cost;
}

export interface Attempt {
  provider: ProviderId;
  model?: string;
  worstCase: Cost;
}

/**
 * `succeeded`: the provider answered, usably or not, and `cost` is what that cost.
 * `rejected`: it did no work. `uncertain`: it may charge up to the worst case.
 */
export type Settlement =
  { outcome: 'succeeded'; cost: Cost; usage?: Usage } | { outcome: 'rejected' | 'uncertain' };

export type Settle = (settlement: Settlement) => Promise<void> | void;

export interface CallOptions {
  signal: AbortSignal;
  /** Runs before each attempt, retries included. If it throws, nothing is sent and no fallback is tried. */
  reserve?: (attempt: Attempt) => Promise<Settle> | Settle;
  /** The answer as it streams. A retry starts it again. */
  onText?: (text: string) => void;
  /** Retries, fallbacks and whatever else the user should know. */
  onNote?: (note: string) => void;
}
