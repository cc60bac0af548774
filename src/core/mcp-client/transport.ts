import { type Id, type Message, type Params, RpcError, rpcCodes } from '../../platform/json-rpc.ts';
import { isRecord } from '../../platform/schema.ts';

export interface Outgoing {
  id?: Id;
  method: string;
  params: Params;
}

export interface Sending {
  signal: AbortSignal;
  /** Ignored over stdio. */
  headers: Record<string, string>;
}

export interface Transport {
  /** How long a first request may go unanswered before the server is taken for a legacy one. */
  readonly patienceMs?: number;
  /** Resolves to the request's result, or throws the server's error as an `RpcError`. */
  request(message: Outgoing & { id: Id }, sending: Sending): Promise<Params>;
  notify(message: Outgoing, sending: Sending): Promise<void>;
  close(): Promise<void>;
}

/** The connection ended before the answer came, so the request may or may not have been carried out. */
export class Interrupted extends Error {}

/** The server has forgotten the session, and did not carry out the request. */
export class SessionExpired extends Error {}

export function resultOf({ result, error }: { result?: unknown; error?: unknown }): Params {
  if (isRecord(error)) throw new RpcError(Number(error.code), String(error.message), error.data);
  if (!isRecord(result)) throw new Error('its result is not an object');
  return result;
}

/** Foundry declares no capability, so a server gets no sampling, roots or questions from it. */
export function answerTo({ id, method }: Extract<Message, { kind: 'request' }>): string {
  if (method === 'ping') return JSON.stringify({ jsonrpc: '2.0', id, result: {} });
  return new RpcError(rpcCodes.unknownMethod, 'This client only calls tools.').response(id);
}
