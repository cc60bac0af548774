import type { Call } from '../core/call.ts';
import type { Project } from '../core/project.ts';
import { type Id, isId, type Params, type RpcChannel, RpcError, rpcCodes } from '../platform/json-rpc.ts';
import { isRecord } from '../platform/schema.ts';
import type { Peer } from './eras.ts';
import type { Questions } from './questions.ts';

/** What the requests of one process share. */
export interface Connection {
  project: Project;
  channel: RpcChannel;
  questions: Questions;
  /** The client, as `initialize` described it. */
  session: Peer;
}

/** One request from its arrival to its answer. */
export class Exchange implements Call {
  readonly startedAt = performance.now();
  readonly waitsToEnd = false;

  /** The person's answers so far, by question, when a modern client repeats a call. */
  answers?: Map<string, boolean>;
  /** Once set, nothing more is sent for the request. */
  settled = false;

  /** Made on first use, since most requests never wait for anything. */
  private controller?: AbortController;
  private progressSent = 0;

  constructor(
    readonly connection: Connection,
    readonly id: Id,
    readonly params: Params,
    readonly peer: Peer,
  ) {}

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    return this.controller.signal;
  }

  cancel(): void {
    this.settled = true;
    this.controller ??= new AbortController();
    this.controller.abort();
  }

  progress(message: string): void {
    const progressToken = isRecord(this.params._meta) ? this.params._meta.progressToken : undefined;
    if (this.settled || !isId(progressToken)) return;

    const described = this.peer.revision >= '2025-03-26' ? { message } : undefined;
    const params = { progressToken, progress: ++this.progressSent, ...described };
    this.connection.channel.send({ method: 'notifications/progress', params });
  }

  ask(question: string): Promise<boolean | undefined> {
    return this.connection.questions.ask(this, question);
  }
}

export function stringParam(params: Params, name: string): string {
  const value = params[name];
  if (typeof value === 'string') return value;
  throw new RpcError(rpcCodes.invalidParams, `${name} must be a string.`);
}

/** An optional object among the parameters. */
export function objectParam(params: Params, name: string): Params {
  const value = params[name] ?? {};
  if (isRecord(value)) return value;
  throw new RpcError(rpcCodes.invalidParams, `${name} must be an object.`);
}
