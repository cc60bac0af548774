/** `AbortSignal.timeout`, for use in `AbortSignal.any`: Node 20 collects a timeout that nothing else refers to. */
export function timeLimit(ms: number): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(new DOMException('The time ran out.', 'TimeoutError')), ms).unref();
  return controller.signal;
}
