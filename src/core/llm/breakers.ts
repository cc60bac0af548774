import { createHash } from 'node:crypto';
import { array, type Infer, integer, number, object, string } from '../../platform/schema.ts';
import type { Project } from '../project.ts';
import { ProviderFailure } from './failure.ts';
import type { Provider } from './providers.ts';
import { SharedState } from './shared-state.ts';

const failuresToOpen = 5;
const openForMs = 30_000;
const mostProbes = 3;

const troubleSchema = object({
  failures: integer(),
  failed_at: number(),
  last_error: string(),
  /** When each probe under way will have timed out, so that one whose process was killed frees its place. */
  probes: array(number()),
});
type Trouble = Infer<typeof troubleSchema>;

export interface BreakerState {
  state: 'closed' | 'open' | 'half_open';
  failures: number;
  last_error?: string;
  retry_after_seconds?: number;
}

/** A corrected address or key starts with a closed breaker. */
function keyOf(provider: Provider): string {
  if (provider.kind === 'agent') return provider.id;

  const digest = createHash('sha256').update(`${provider.baseUrl} ${provider.key}`).digest('hex');
  return `${provider.id}-${digest.slice(0, 8)}`;
}

/** A circuit breaker for each provider, shared by every process of the project. */
export class Breakers {
  private readonly troubles: SharedState<Trouble>;

  constructor(private readonly project: Project) {
    this.troubles = new SharedState(project, 'breakers', troubleSchema);
  }

  stateOf(provider: Provider): BreakerState {
    const trouble = this.troubles.read()[keyOf(provider)];
    const { failures = 0, last_error } = trouble ?? {};
    if (!trouble || failures < failuresToOpen) return { state: 'closed', failures, last_error };

    const retry_after_seconds = Math.ceil(this.waitOf(trouble) / 1_000) || undefined;
    return { state: retry_after_seconds ? 'open' : 'half_open', failures, last_error, retry_after_seconds };
  }

  /** Runs one call, with its retries, unless the breaker is open. It may take up to `timeoutMs`. */
  async guard<Result>(provider: Provider, timeoutMs: number, call: () => Promise<Result>): Promise<Result> {
    const key = keyOf(provider);
    const probe = this.project.now() + timeoutMs;
    const isProbe = this.stateOf(provider).state !== 'closed';
    if (isProbe)
      await this.troubles.update(key, (trouble) => trouble && this.admit(provider, trouble, probe));

    try {
      const result = await call();
      await this.close(key);
      return result;
    } catch (error) {
      if (!(error instanceof ProviderFailure)) {
        if (isProbe) await this.release(key, probe);
      } else if (error.providerIsWell) await this.close(key);
      else await this.count(key, error);
      throw error;
    }
  }

  /** A clock that was set back must not keep the breaker open. */
  private waitOf({ failed_at }: Trouble): number {
    const elapsed = this.project.now() - failed_at;
    return elapsed < 0 ? 0 : Math.max(0, openForMs - elapsed);
  }

  private admit({ id }: Provider, trouble: Trouble, probe: number): Trouble {
    const waitMs = this.waitOf(trouble);
    const probes = trouble.probes.filter((expiry) => expiry > this.project.now());
    if (waitMs === 0 && probes.length < mostProbes) return { ...trouble, probes: [...probes, probe] };

    const reason = `is paused after ${trouble.failures} failures in a row, the last being: ${trouble.last_error}`;
    throw new ProviderFailure(id, 'breaker_open', reason, { waitMs: waitMs || 1_000 });
  }

  private async close(key: string): Promise<void> {
    if (this.troubles.read()[key]) await this.troubles.update(key, () => undefined);
  }

  private count(key: string, { message }: ProviderFailure): Promise<void> {
    return this.troubles.update(key, (trouble) => ({
      failures: (trouble?.failures ?? 0) + 1,
      failed_at: this.project.now(),
      last_error: message,
      probes: [],
    }));
  }

  private release(key: string, probe: number): Promise<void> {
    return this.troubles.update(key, (trouble) => {
      const place = trouble?.probes.indexOf(probe);
      return trouble && { ...trouble, probes: trouble.probes.filter((_, index) => index !== place) };
    });
  }
}
