import { setTimeout as sleep } from 'node:timers/promises';
import { FoundryError } from '../../platform/errors.ts';
import type { Project } from '../project.ts';
import { Breakers } from './breakers.ts';
import type { CallOptions, Cost, Settle, Settlement } from './exchange.ts';
import { ProviderFailure, rejected } from './failure.ts';
import type { Provider } from './providers.ts';

export interface Errand<Result> {
  worstCase: Cost;
  /** In seconds, for all attempts together. */
  timeout: number;
  attempt(signal: AbortSignal): Promise<Result>;
}

const firstBackoffMs = 500;
const longestBackoffMs = 8_000;

/** A vendor that asks for a longer wait gets no retry; the caller is told the time instead. */
const longestWaitMs = 60_000;

function backoff(retry: number): number {
  return Math.min(firstBackoffMs * 2 ** retry, longestBackoffMs) * (1 - Math.random() / 4);
}

function cancelled(): FoundryError {
  return new FoundryError('CANCELLED', 'The call was cancelled.', 'Call again if you still need it.');
}

async function meteredAttempt<Result extends { settlement: Settlement }>(
  { id }: Provider,
  { timeout, attempt }: Errand<Result>,
  deadline: number,
  signal: AbortSignal,
  settle: Settle | undefined,
): Promise<Result> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const timer = setTimeout(stop, deadline - performance.now());
  let settlement = rejected;

  try {
    signal.addEventListener('abort', stop);
    signal.throwIfAborted();
    settlement = { outcome: 'uncertain' };

    const result = await attempt(controller.signal);
    settlement = result.settlement;
    return result;
  } catch (error) {
    if (signal.aborted) throw cancelled();
    if (controller.signal.aborted)
      throw new ProviderFailure(id, 'timeout', `did not finish within ${timeout} s`);

    if (error instanceof ProviderFailure) settlement = error.circumstances.settlement ?? settlement;
    throw error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    await settle?.(settlement);
  }
}

/** Asks one provider, behind its breaker, and again for as long as its vendor says that may help. */
export function withRetries<Result extends { settlement: Settlement }>(
  project: Project,
  provider: Provider,
  errand: Errand<Result>,
  options: CallOptions,
): Promise<Result> {
  const { max_retries } = project.settings.llm;
  let deadline = performance.now() + errand.timeout * 1_000;

  return project.use(Breakers).guard(provider, errand.timeout * 1_000, async () => {
    for (let retry = 0; ; retry++) {
      const asked = performance.now();
      const settle = await options.reserve?.({
        provider: provider.id,
        model: provider.model,
        worstCase: errand.worstCase,
      });
      // Waiting for money is not the provider's time: a call cut short by it would be paid for in vain.
      deadline += performance.now() - asked;

      try {
        return await meteredAttempt(provider, errand, deadline, options.signal, settle);
      } catch (error) {
        if (!(error instanceof ProviderFailure) || !error.circumstances.mayRetry) throw error;

        const waitMs = error.circumstances.waitMs ?? backoff(retry);
        if (retry >= max_retries || waitMs > Math.min(longestWaitMs, deadline - performance.now()))
          throw error;

        options.onNote?.(`Retrying, because ${error.message}`);
        await sleep(Math.ceil(waitMs), undefined, { signal: options.signal });
      }
    }
  });
}
