/** One request in flight, as the core sees it, whichever door it came through. */
export interface Call {
  readonly signal: AbortSignal;
  /** By `performance.now()`. */
  readonly startedAt: number;
  /** False when the caller would time out, so long work must answer `running` and go on as a job. */
  readonly waitsToEnd: boolean;
  progress(message: string): void;
  /**
   * Puts a yes-or-no question to the person; undefined when there is no way to reach them.
   * A stateless client answers by repeating the whole call, so change nothing and hold no lock before asking.
   */
  ask(question: string): Promise<boolean | undefined>;
}

/** A call with nobody to ask or to tell, which waits for its work to end. */
export function unattendedCall(signal = new AbortController().signal): Call {
  return {
    signal,
    startedAt: performance.now(),
    waitsToEnd: true,
    progress() {},
    ask: async () => undefined,
  };
}

/** Thrown through a handler by `Call.ask` when the door has to end the request in order to ask. */
export class AwaitingAnswer extends Error {}
