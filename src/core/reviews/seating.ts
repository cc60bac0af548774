import { FoundryError } from '../../platform/errors.ts';
import { type Features, featuresOf, switchedOff } from '../llm/features.ts';
import type { Provider } from '../llm/providers.ts';
import { tryChooseProviders, type Wish } from '../llm/selection.ts';
import type { Project } from '../project.ts';
import type { ReviewKind } from './allowance.ts';

export interface PanelWish extends Wish {
  threshold?: number;
  dryRun?: boolean;
}

export interface Panel {
  /** Each seat gives one opinion. Its later providers are fallbacks. */
  seats: Provider[][];
  threshold: number;
}

const needs: Record<ReviewKind, (keyof Features)[]> = {
  spec: ['llm_tools'],
  fidelity: ['llm_tools', 'llm_fidelity_review'],
};

/** Who would review, or why nobody would. */
export function panelFor(project: Project, kind: ReviewKind, wish: PanelWish = {}): Panel | FoundryError {
  const providers = switchedOff(project, ...needs[kind]) ?? tryChooseProviders(project, wish);
  if (providers instanceof FoundryError) return providers;

  const seats = featuresOf(project).llm_multi_provider
    ? providers.map((provider) => [provider])
    : [providers];
  return { seats, threshold: wish.threshold ?? Math.min(2, seats.length) };
}
