import { setImmediate } from 'node:timers/promises';

const turnMs = 25;

/** Lets a long loop give way to other requests, and stop when its own is cancelled. */
export class Pace {
  private turnEnds = performance.now() + turnMs;

  constructor(readonly signal: AbortSignal) {}

  get isDue(): boolean {
    return performance.now() > this.turnEnds;
  }

  async rest(): Promise<void> {
    await setImmediate(undefined, { signal: this.signal });
    this.turnEnds = performance.now() + turnMs;
  }
}
