import type { Readable, Writable } from 'node:stream';
import { nestingLimit, nestsTooDeep } from './json.ts';
import { LineSplitter } from './lines.ts';
import { isRecord } from './schema.ts';
import { afterThisTurn } from './turn.ts';

export const frameLimit = 16 * 1024 * 1024;

export const rpcCodes = {
  parse: -32700,
  invalidRequest: -32600,
  unknownMethod: -32601,
  invalidParams: -32602,
  internal: -32603,
};

export type Id = string | number;
export type Params = Record<string, unknown>;

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: unknown,
  ) {
    super(message);
  }

  /** An id that could not be read is left out: the official clients reject a null one. */
  response(id?: Id): string {
    return JSON.stringify({
      jsonrpc: '2.0',
      id,
      error: { code: this.code, message: this.message, data: this.data },
    });
  }
}

export type Message =
  | { kind: 'request'; id: Id; method: string; params: Params }
  | { kind: 'notification'; method: string; params: Params }
  | { kind: 'response'; id: Id; result?: unknown; error?: unknown }
  | { kind: 'invalid'; id?: Id; error: RpcError };

export function isId(value: unknown): value is Id {
  return typeof value === 'string' || Number.isSafeInteger(value);
}

function invalid(message: string, id?: Id, code = rpcCodes.invalidRequest): Message {
  return { kind: 'invalid', id, error: new RpcError(code, message) };
}

function classify(value: unknown): Message | undefined {
  if (!isRecord(value)) return invalid('A message must be a JSON object.');

  const { method, params = {}, result, error } = value;
  const id = isId(value.id) ? value.id : undefined;

  if (method === undefined && (result !== undefined || error !== undefined)) {
    return id === undefined ? undefined : { kind: 'response', id, result, error };
  }
  if (value.jsonrpc !== '2.0') return invalid('jsonrpc must be "2.0".', id);
  if (typeof method !== 'string') return invalid('method must be a string.', id);
  if (!('id' in value)) return isRecord(params) ? { kind: 'notification', method, params } : undefined;
  if (id === undefined) return invalid('id must be a string or an integer.');
  if (!isRecord(params)) return invalid('params must be an object.', id, rpcCodes.invalidParams);
  return { kind: 'request', id, method, params };
}

/** The id of a frame that will not be parsed, so that its sender is not left waiting. */
function idAtEdge(start: string, end: string): Id | undefined {
  const id = '"id"\\s*:\\s*(-?\\d{1,15}|"[^"\\\\]*")\\s*';
  const found = start.match(`^\\s*\\{[^{[]*?${id},`) ?? end.match(`${id}(?:,[^}\\]]*)?\\}\\s*$`);
  const text = found?.[1];
  return text?.startsWith('"') ? text.slice(1, -1) : text && Number(text);
}

export function parseFrame(line: string): Message | Message[] | undefined {
  if (nestsTooDeep(line)) {
    const id = idAtEdge(line.slice(0, 256), line.slice(-256));
    return invalid(`The message is nested more than ${nestingLimit} deep.`, id);
  }

  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (error) {
    return invalid(`The line is not JSON: ${(error as Error).message}`, undefined, rpcCodes.parse);
  }

  if (!Array.isArray(value)) return classify(value);
  return value.length === 0
    ? invalid('A batch cannot be empty.')
    : value.flatMap((item) => classify(item) ?? []);
}

/** Newline-delimited JSON-RPC over two streams. It stops reading while its output is backed up. */
export class RpcChannel {
  private outbox = '';

  constructor(
    private readonly input: Readable,
    private readonly output: Pick<Writable, 'write' | 'on'>,
  ) {
    output.on('drain', () => input.resume());
  }

  /** Hands over each message or batch, and resolves when either stream ends. */
  listen(receive: (frame: Message | Message[]) => void): Promise<void> {
    const lines = new LineSplitter(
      frameLimit,
      (line) => {
        const text = line.trim();
        const frame = text && parseFrame(text);
        if (frame) receive(frame);
      },
      (start, end) => receive(invalid('The message is larger than 16 MiB.', idAtEdge(start, end))),
    );

    return new Promise((resolve) => {
      this.output.on('error', () => resolve());
      this.input.on('error', () => resolve());
      this.input.on('data', (chunk: Buffer) => lines.write(chunk));
      this.input.on('end', () => {
        lines.end();
        resolve();
      });
    });
  }

  /** Frames made in one turn go out in one write. */
  sendFrame(frame: string): void {
    if (this.outbox === '') afterThisTurn(() => this.writeOut());
    this.outbox += `${frame}\n`;
  }

  send(message: { id?: Id; method: string; params: Params }): void {
    this.sendFrame(JSON.stringify({ jsonrpc: '2.0', ...message }));
  }

  /** Resolves when everything sent has left the process. */
  flush(): Promise<void> {
    return new Promise((resolve) => this.writeOut(() => resolve()));
  }

  private writeOut(done?: () => void): void {
    // Some readers, Node's own readline among them, also end a line at these, so they go as escapes.
    const frames = this.outbox.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
    this.outbox = '';
    if (!this.output.write(frames, done)) this.input.pause();
  }
}
