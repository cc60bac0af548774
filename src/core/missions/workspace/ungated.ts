import { FoundryError } from '../../../platform/errors.ts';
import type { RunPlan } from '../../recipes/plan.ts';

/** Refuses a gated recipe: a mission has nobody at hand to confirm it. */
export function ungated(plan: RunPlan): RunPlan {
  if (!plan.verdict) return plan;

  const message = `A mission never runs a gated recipe, and ${plan.recipe} is one: ${plan.verdict.reason}.`;
  throw new FoundryError('VALIDATION_ERROR', message, 'Run it yourself.');
}
