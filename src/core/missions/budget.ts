import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { variableFor } from '../../platform/config.ts';
import { FoundryError } from '../../platform/errors.ts';
import type { Attempt, Settle } from '../llm/exchange.ts';
import type { Project } from '../project.ts';
import { type EventBody, isFinal } from './events.ts';
import type { Mission } from './mission.ts';
import type { MissionState } from './state.ts';

const retryMs = 50;

export function dollars(nanodollars: number): string {
  return `$${(nanodollars / 1e9).toFixed(nanodollars % 1e7 === 0 ? 2 : 4)}`;
}

export function remainingOf({ charter, ledger }: MissionState): number {
  return Math.max(0, charter.ceiling - ledger.spent - ledger.reserved);
}

/** Refuses a call that no ceiling could hold. */
export function requireMetered(project: Project, { provider, model, worstCase }: Attempt): void {
  if (worstCase === 'unknown') {
    const message = `The price of ${provider}:${model} is not known, so it cannot be held to a budget.`;
    throw new FoundryError(
      'BUDGET_EXCEEDED',
      message,
      'The user can add it to llm.prices in their config.toml.',
    );
  }
  if (worstCase === 'unmetered' && !project.settings.missions.allow_unmetered) {
    const message = `${provider} reports no cost, so it cannot be held to a budget.`;
    const remediation = `The user can allow that with ${variableFor('missions.allow_unmetered')}=true.`;
    throw new FoundryError('BUDGET_EXCEEDED', message, remediation);
  }
}

/** False while calls in flight may yet give back enough. */
function fits(state: MissionState, amount: number): boolean {
  const { charter, ledger } = state;
  if (amount <= remainingOf(state)) return true;
  if (ledger.open.size > 0) return false;

  throw new FoundryError(
    'BUDGET_EXCEEDED',
    `The budget is used up: the next call may cost ${dollars(amount)}, and ${dollars(remainingOf(state))} of ${dollars(charter.ceiling)} is left.`,
    'Start a smaller mission, or choose a cheaper model.',
  );
}

/** Puts a call's worst case on disk before it is sent. The log's lock makes checking and holding one step. */
export async function reserve(
  project: Project,
  mission: Mission,
  task_id: string,
  signal: AbortSignal,
  attempt: Attempt,
): Promise<Settle> {
  requireMetered(project, attempt);

  const { provider, model, worstCase: amount } = attempt;
  const reservation = randomUUID();
  const hold = (state: MissionState): EventBody[] => {
    signal.throwIfAborted();
    if (isFinal(state.status)) throw new FoundryError('CANCELLED', 'The mission has ended.', '');
    if (typeof amount === 'number' && !fits(state, amount)) return [];
    return [{ type: 'cost_reserved', task_id, reservation, provider, model, amount }];
  };

  while ((await mission.update(hold)).length === 0) await sleep(retryMs);

  return async (settlement) => {
    const charge = 'cost' in settlement && { amount: settlement.cost, usage: settlement.usage };
    await mission.record({
      type: 'cost_settled',
      task_id,
      reservation,
      outcome: settlement.outcome,
      ...charge,
    });
  };
}
