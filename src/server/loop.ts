import type { Project } from '../core/project.ts';
import { toFoundryError } from '../platform/errors.ts';
import { type Id, isId, type Message, type RpcChannel, RpcError, rpcCodes } from '../platform/json-rpc.ts';
import { quoted } from '../platform/text.ts';
import { legacyPeer, modernPeer, modernResult } from './eras.ts';
import { type Connection, Exchange } from './exchange.ts';
import { methods } from './methods.ts';
import { Questions } from './questions.ts';

type Request = Extract<Message, { kind: 'request' }>;

const mostInFlight = 10_000;
const lastAnswersWithinMs = 10_000;

function toRpcError(thrown: unknown): RpcError {
  if (thrown instanceof RpcError) return thrown;

  const error = toFoundryError(thrown);
  const isCallers = error.type === 'validation' || error.type === 'not_found';
  return new RpcError(isCallers ? rpcCodes.invalidParams : rpcCodes.internal, error.prose);
}

/** Answers requests side by side, and knows nothing of any tool. */
export class Loop {
  private readonly connection: Connection;
  private readonly inFlight = new Map<Id, Exchange>();
  private readonly answering = new Set<Promise<void>>();

  constructor(project: Project, channel: RpcChannel) {
    this.connection = { project, channel, questions: new Questions(channel), session: legacyPeer({}) };
  }

  /** Serves until the input ends or `stopped` resolves, then stops all work and sends the last answers. */
  async serve(stopped: Promise<unknown>): Promise<void> {
    const { project, channel, questions } = this.connection;
    await Promise.race([channel.listen((frame) => this.receive(frame)), stopped]);

    questions.abandon();
    const finished = Promise.all([project.close(), ...this.answering]).then(() => channel.flush());
    await Promise.race([finished, new Promise((resolve) => setTimeout(resolve, lastAnswersWithinMs))]);
  }

  private receive(frame: Message | Message[]): void {
    const answered = (Array.isArray(frame) ? this.answerBatch(frame) : this.answer(frame)).then(
      (response) => {
        if (response) this.connection.channel.sendFrame(response);
        this.answering.delete(answered);
      },
    );
    this.answering.add(answered);
  }

  private async answerBatch(batch: Message[]): Promise<string | undefined> {
    const opens = batch.some((message) => message.kind === 'request' && message.method === 'initialize');
    if (opens || this.connection.session.revision !== '2025-03-26' || batch.length > mostInFlight) {
      const message = `A batch needs revision 2025-03-26, at most ${mostInFlight} messages and no initialize.`;
      return new RpcError(rpcCodes.invalidRequest, message).response();
    }

    const responses = (await Promise.all(batch.map((message) => this.answer(message)))).filter(Boolean);
    return responses.length > 0 ? `[${responses.join(',')}]` : undefined;
  }

  private async answer(message: Message): Promise<string | undefined> {
    switch (message.kind) {
      case 'request':
        return this.answerRequest(message);
      case 'invalid':
        return message.error.response(message.id);
      case 'response':
        this.connection.questions.receive(message.id, message.result);
        return undefined;
      case 'notification':
        if (message.method === 'notifications/cancelled') this.cancel(message.params.requestId);
        return undefined;
    }
  }

  private cancel(id: unknown): void {
    if (!isId(id)) return;
    this.inFlight.get(id)?.cancel();
    this.inFlight.delete(id);
  }

  private async answerRequest({ id, method: name, params }: Request): Promise<string | undefined> {
    let exchange: Exchange | undefined;
    let response: string;

    try {
      if (this.inFlight.has(id)) throw new RpcError(rpcCodes.invalidRequest, 'That id is already in flight.');
      if (this.inFlight.size >= mostInFlight) {
        throw new RpcError(rpcCodes.invalidRequest, `${mostInFlight} requests are in flight; wait for some.`);
      }

      const peer = modernPeer(params) ?? this.connection.session;
      const method = methods.get(name);
      if (!method || (method.era === 'legacy' && peer.modern)) {
        throw new RpcError(rpcCodes.unknownMethod, `There is no method ${quoted(name)}.`);
      }
      if (method.era === 'modern' && !peer.modern) {
        throw new RpcError(rpcCodes.invalidParams, `${name} needs a protocol version in _meta.`);
      }

      exchange = new Exchange(this.connection, id, params, peer);
      if (name !== 'initialize') this.inFlight.set(id, exchange);

      const plain = await method.handle(exchange);
      if (!plain) return undefined;

      const result = peer.modern ? modernResult(plain, method.cacheable === true) : plain;
      response = JSON.stringify({ jsonrpc: '2.0', id, result });
    } catch (error) {
      response = toRpcError(error).response(id);
    }

    if (!exchange) return response;
    if (exchange.settled) return undefined;

    exchange.settled = true;
    this.inFlight.delete(id);
    return response;
  }
}
