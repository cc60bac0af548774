import { AwaitingAnswer } from '../core/call.ts';
import { type Id, type Params, type RpcChannel, RpcError, rpcCodes } from '../platform/json-rpc.ts';
import { isRecord } from '../platform/schema.ts';
import type { Peer } from './eras.ts';

interface Asker {
  params: Params;
  peer: Peer;
  signal: AbortSignal;
  answers?: Map<string, boolean>;
}

/** A question that a modern client took away, to be answered by a repeat of the same call. */
interface Outstanding {
  call: string;
  question: string;
  answers: Map<string, boolean>;
  expiresAt: number;
}

const answerKey = 'confirm';
const answerWithinMs = 15 * 60_000;
const mostOutstanding = 256;

export class InputRequired extends AwaitingAnswer {
  constructor(readonly result: object) {
    super();
  }
}

function canBeAsked({ revision, capabilities: { elicitation } }: Peer): boolean {
  return (
    revision >= '2025-06-18' && isRecord(elicitation) && ('form' in elicitation || !('url' in elicitation))
  );
}

function form({ revision }: Peer, message: string): { method: string; params: Params } {
  const properties = { [answerKey]: { type: 'boolean', title: 'Allow', default: true } };
  const mode = revision >= '2025-11-25' ? 'form' : undefined;
  return {
    method: 'elicitation/create',
    params: { mode, message, requestedSchema: { type: 'object', properties } },
  };
}

function isYes(result: unknown): boolean {
  if (!isRecord(result) || result.action !== 'accept') return false;
  return !isRecord(result.content) || (result.content[answerKey] ?? true) === true;
}

function callOf({ name, arguments: args }: Params): string {
  return JSON.stringify([name, args]);
}

/** Asks the person, through elicitation in either era. Anything but a plain yes is a no. */
export class Questions {
  private lastId = 0;
  private readonly waiting = new Map<Id, (yes: boolean) => void>();
  private readonly outstanding = new Map<string, Outstanding>();

  constructor(private readonly channel: RpcChannel) {}

  async ask(asker: Asker, question: string): Promise<boolean | undefined> {
    if (!canBeAsked(asker.peer)) return undefined;
    asker.signal.throwIfAborted();

    if (!asker.peer.modern) return this.sendRequest(asker, question);
    return asker.answers?.get(question) ?? this.endWithQuestion(asker, question);
  }

  /** Takes a legacy client's response to one of our requests. */
  receive(id: Id, result: unknown): void {
    this.waiting.get(id)?.(isYes(result));
  }

  /**
   * The answers that a modern client's repeated call brings. The state is only the name of a record kept
   * here, so it cannot be forged, used twice or moved to another call.
   */
  redeem(params: Params): Map<string, boolean> | undefined {
    if (params.requestState === undefined) return undefined;

    const state = typeof params.requestState === 'string' ? params.requestState : '';
    const record = this.outstanding.get(state);
    this.outstanding.delete(state);
    if (!record || record.expiresAt < performance.now() || record.call !== callOf(params)) {
      throw new RpcError(
        rpcCodes.invalidParams,
        'requestState is unknown, used, expired or from another call.',
      );
    }

    const response = isRecord(params.inputResponses) ? params.inputResponses[answerKey] : undefined;
    return response === undefined ? record.answers : record.answers.set(record.question, isYes(response));
  }

  /** The client has gone, so nobody will answer. */
  abandon(): void {
    for (const settle of this.waiting.values()) settle(false);
  }

  private sendRequest({ peer, signal }: Asker, question: string): Promise<boolean> {
    const id = `ask-${++this.lastId}`;

    return new Promise((resolve) => {
      const settle = (yes: boolean): void => {
        this.waiting.delete(id);
        signal.removeEventListener('abort', withdraw);
        resolve(yes);
      };
      const withdraw = (): void => {
        this.channel.send({ method: 'notifications/cancelled', params: { requestId: id } });
        settle(false);
      };

      this.waiting.set(id, settle);
      signal.addEventListener('abort', withdraw);
      this.channel.send({ id, ...form(peer, question) });
    });
  }

  private endWithQuestion({ params, peer, answers = new Map() }: Asker, question: string): never {
    const requestState = crypto.randomUUID();
    const expiresAt = performance.now() + answerWithinMs;
    const [oldest] = this.outstanding.keys();

    if (oldest && this.outstanding.size >= mostOutstanding) this.outstanding.delete(oldest);
    this.outstanding.set(requestState, { call: callOf(params), question, answers, expiresAt });

    const inputRequests = { [answerKey]: form(peer, question) };
    throw new InputRequired({ resultType: 'input_required', inputRequests, requestState });
  }
}
