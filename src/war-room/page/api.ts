import { EventStreamReader } from '../../platform/event-stream.ts';

export type Connection = 'live' | 'reconnecting' | 'locked';

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly remediation: string,
  ) {
    super(message);
  }
}

export interface Listener<Data> {
  signal: AbortSignal;
  received(data: Data): void;
  refused(error: ApiError): void;
}

const pollMs = 1_000;
const retryMs = 500;

export function withQuery(path: string, query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams(given)}` : path;
}

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** The server, as the page sees it. `changed` hears whether it can be reached. */
export class Api {
  constructor(
    private readonly token: string,
    private readonly changed: (connection: Connection) => void,
  ) {}

  async get<Data>(path: string): Promise<Data> {
    return (await this.request(path)).json();
  }

  async post<Data>(path: string, body: object = {}): Promise<Data> {
    return (await this.request(path, { method: 'POST', body: JSON.stringify(body) })).json();
  }

  async file(path: string): Promise<Blob> {
    return (await this.request(path)).blob();
  }

  /** Asks every second, and passes on each answer that differs from the last. */
  async poll<Data>(path: string, { signal, received, refused }: Listener<Data>): Promise<void> {
    for (let last = ''; !signal.aborted; await pause(pollMs)) {
      try {
        const text = await (await this.request(path, { signal })).text();
        // A button that is redrawn while it is pressed loses the click.
        while (document.body.matches(':active')) await pause(50);
        signal.throwIfAborted();

        if (text !== last) received(JSON.parse(text));
        last = text;
      } catch (error) {
        if (signal.aborted || !this.isRefusal(error)) continue;
        if (error.message !== last) refused(error);
        last = error.message;
      }
    }
  }

  /** Follows a stream until the server says that it is over. However it closes, it goes on from the last event. */
  async follow<Event>(
    path: string,
    idOf: (event: Event) => number,
    { signal, received, refused }: Listener<Event[]>,
  ): Promise<void> {
    for (let after = 0; !signal.aborted; await pause(retryMs)) {
      // A browser allows six connections to a server, so tabs that nobody sees must not hold them.
      if (document.hidden) continue;
      const attempt = new AbortController();
      const either = AbortSignal.any([signal, attempt.signal]);
      document.addEventListener('visibilitychange', () => attempt.abort(), { signal: either });

      try {
        const response = await this.request(withQuery(path, { after }), { signal: either });
        if (response.status === 204) return;

        const chunks = (response.body as ReadableStream<Uint8Array>).getReader();
        const reader = new EventStreamReader();

        for (let chunk = await chunks.read(); !chunk.done; chunk = await chunks.read()) {
          const events = reader.write(chunk.value).map((data): Event => JSON.parse(data));
          if (events.length === 0) continue;

          after = idOf(events.at(-1) as Event);
          received(events);
        }
      } catch (error) {
        if (!either.aborted && this.isRefusal(error)) return refused(error);
      } finally {
        // If drawing threw, the connection is still open.
        attempt.abort();
      }
    }
  }

  /** Anything else is taken for a broken connection, which waiting may mend. */
  private isRefusal(error: unknown): error is ApiError {
    if (!(error instanceof ApiError)) console.warn(error);
    return error instanceof ApiError && error.code !== 'UNREACHABLE';
  }

  private async request(path: string, init: RequestInit = {}): Promise<Response> {
    const headers = { Authorization: `Bearer ${this.token}` };
    const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => undefined);
    const refusal = response?.ok ? undefined : await response?.json().catch(() => undefined);
    init.signal?.throwIfAborted();

    // A failure in any other form comes from a proxy that answers in the server's place.
    if (!response || !(response.ok || refusal?.error?.remediation !== undefined)) {
      this.changed('reconnecting');
      throw new ApiError('UNREACHABLE', 'The server does not answer.', 'Start it again with foundry-mcp ui.');
    }

    this.changed(response.status === 401 ? 'locked' : 'live');
    if (response.ok) return response;

    const { code, message, remediation } = refusal.error;
    throw new ApiError(code, message, remediation);
  }
}
