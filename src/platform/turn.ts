/** Calls `callback` once the promises that can settle now have settled, and before any more input is read. */
export function afterThisTurn(callback: () => void): void {
  queueMicrotask(() => process.nextTick(callback));
}
