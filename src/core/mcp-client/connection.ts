import type { Params } from '../../platform/json-rpc.ts';
import { legacyRevisions, metaKey, newestLegacy, newestModern } from '../../platform/mcp-revisions.ts';
import { quoted } from '../../platform/text.ts';
import { timeLimit } from '../../platform/time-limit.ts';
import { product } from '../product.ts';
import { HttpTransport } from './http.ts';
import { type HeaderMark, modernHeaders } from './modern-headers.ts';
import { Interrupted, SessionExpired, type Transport } from './transport.ts';

export interface RequestOptions {
  signal: AbortSignal;
  marks?: HeaderMark[];
  /** Whether carrying it out twice does no harm, so that it can be sent again after a broken connection. */
  repeatable?: boolean;
}

const modernMeta = {
  [metaKey('protocolVersion')]: newestModern,
  [metaKey('clientInfo')]: product,
  [metaKey('clientCapabilities')]: {},
};

const cancelMs = 2_000;

/** A conversation with one server, in the newest era that it speaks. */
export class Connection {
  /** Unset until a legacy handshake has ended. */
  revision?: string;

  private started?: Transport;
  private nextId = 1;
  /** Calls that find the session gone at the same time share one new handshake. */
  private renewal?: Promise<void>;

  constructor(private readonly makeTransport: () => Transport) {}

  get isModern(): boolean {
    return this.revision === newestModern;
  }

  get usesHeaders(): boolean {
    return this.isModern && this.transport instanceof HttpTransport;
  }

  async open(signal: AbortSignal): Promise<void> {
    const { patienceMs } = this.transport;
    const patience = patienceMs ? timeLimit(patienceMs) : signal;
    if (await this.discover(AbortSignal.any([signal, patience]))) return;

    try {
      await this.initialize(signal);
    } catch (error) {
      if (error instanceof Interrupted) return this.reopenAsLegacy(signal);

      // A server that speaks only the modern era may just have been slow to start.
      if (!(patience.aborted && (await this.discover(signal)))) throw error;
    }
  }

  async request(method: string, params: Params, options: RequestOptions): Promise<Params> {
    const { signal, repeatable } = options;
    const { renewal } = this;
    await renewal?.catch(() => {});

    try {
      return await this.send(method, params, options);
    } catch (error) {
      if (error instanceof SessionExpired) {
        if (this.renewal === renewal) this.renewal = this.initialize(signal);
        await this.renewal;
      } else if (signal.aborted || !(repeatable && error instanceof Interrupted)) {
        throw error;
      }

      return this.send(method, params, options);
    }
  }

  async close(): Promise<void> {
    await this.started?.close();
  }

  /** Made on first use, so that a server which cannot be started fails in `open`, like any other. */
  private get transport(): Transport {
    this.started ??= this.makeTransport();
    return this.started;
  }

  private async discover(signal: AbortSignal): Promise<boolean> {
    this.revision = newestModern;

    // Legacy servers refuse this in every way there is. A fault that matters shows again in `initialize`.
    const found = await this.send('server/discover', {}, { signal }).catch(() => undefined);
    return Array.isArray(found?.supportedVersions) && found.supportedVersions.includes(newestModern);
  }

  private async initialize(signal: AbortSignal): Promise<void> {
    this.revision = undefined;

    const greeting = { protocolVersion: newestLegacy, capabilities: {}, clientInfo: product };
    const { protocolVersion } = await this.send('initialize', greeting, { signal });

    this.revision = legacyRevisions.find((revision) => revision === protocolVersion);
    if (!this.revision)
      throw new Error(`it speaks protocol version ${quoted(protocolVersion)}, which Foundry does not`);

    await this.notify('notifications/initialized', {}, signal);
  }

  /** Some legacy servers exit when their first request is not `initialize`. */
  private async reopenAsLegacy(signal: AbortSignal): Promise<void> {
    await this.close();
    this.started = undefined;
    await this.initialize(signal);
  }

  private get versionHeader(): Record<string, string> {
    return this.revision ? { 'mcp-protocol-version': this.revision } : {};
  }

  private notify(method: string, params: Params, signal: AbortSignal): Promise<void> {
    return this.transport.notify({ method, params }, { signal, headers: this.versionHeader });
  }

  private async send(
    method: string,
    params: Params,
    { signal, marks = [] }: RequestOptions,
  ): Promise<Params> {
    const id = this.nextId++;
    const message = { id, method, params: this.isModern ? { ...params, _meta: modernMeta } : params };
    const headers = { ...this.versionHeader, ...(this.usesHeaders && modernHeaders(method, params, marks)) };

    try {
      return await this.transport.request(message, { signal, headers });
    } catch (error) {
      // Over modern HTTP, closing the stream has already said it.
      if (signal.aborted && method === 'tools/call' && !this.usesHeaders) {
        await this.notify('notifications/cancelled', { requestId: id }, AbortSignal.timeout(cancelMs)).catch(
          () => {},
        );
      }
      throw error;
    }
  }
}
