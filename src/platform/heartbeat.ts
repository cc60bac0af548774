import { statSync, utimes } from 'node:fs';
import { isRunning } from './process-table.ts';

/* A process in another container or on another host cannot be looked up, so it keeps touching a file. */

const heartbeatMs = 2_000;
const silenceMs = 20_000;

/** Touches `file` until the returned function is called. */
export function startHeartbeat(file: string): () => void {
  const timer = setInterval(() => utimes(file, new Date(), new Date(), () => {}), heartbeatMs).unref();
  return () => clearInterval(timer);
}

/** Whether the process of a `processIdentity`, which beats on `file`, is gone. */
export function isDead(identity: string, file: string): boolean {
  const lastBeat = (): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return !(isRunning(identity) ?? Date.now() - lastBeat() < silenceMs);
}
