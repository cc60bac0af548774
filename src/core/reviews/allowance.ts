import { FoundryError } from '../../platform/errors.ts';
import { array, number } from '../../platform/schema.ts';
import { SharedState } from '../llm/shared-state.ts';
import type { Project } from '../project.ts';

export type ReviewKind = 'spec' | 'fidelity';

const hourMs = 3_600_000;

/** How many reviews may call a model in any hour, counted across every server and command of the project. */
export class Allowance {
  private readonly calls: SharedState<number[]>;

  constructor(private readonly project: Project) {
    this.calls = new SharedState(project, 'review-calls', array(number()));
  }

  left(kind: ReviewKind): number {
    return Math.max(0, this.limit(kind) - this.recent(this.calls.read()[kind]).length);
  }

  /** Counts one review, or throws with the time to retry. Returns what takes it back. */
  async take(kind: ReviewKind): Promise<() => Promise<void>> {
    const now = this.project.now();

    await this.calls.update(kind, (times) => {
      const recent = this.recent(times);
      if (recent.length >= this.limit(kind)) throw this.refusal(kind, recent);
      return [...recent, now];
    });
    return () =>
      this.calls.update(kind, (times = []) => times.filter((_, index) => index !== times.indexOf(now)));
  }

  private limit(kind: ReviewKind): number {
    const key = `${kind}_reviews_per_hour` as const;
    return Math.min(this.project.settings.llm[key], this.project.usersOwnSettings.llm[key]);
  }

  /** A time far ahead comes from a clock that was wrong, and must not count for ever. */
  private recent(times: number[] = []): number[] {
    return times.filter((time) => Math.abs(this.project.now() - time) < hourMs).sort((a, b) => a - b);
  }

  private refusal(kind: ReviewKind, recent: number[]): FoundryError {
    const limit = this.limit(kind);
    const oldest = recent[recent.length - limit];
    const seconds = oldest && Math.ceil((oldest + hourMs - this.project.now()) / 1_000);

    return new FoundryError(
      'RATE_LIMIT_EXCEEDED',
      `The limit of ${limit} ${kind} reviews an hour is reached.${seconds ? ` Retry in ${seconds} s.` : ''}`,
      `dry_run still gives the structural findings. The user can raise llm.${kind}_reviews_per_hour in their own settings.`,
      { limit, retry_after_seconds: seconds },
    );
  }
}
