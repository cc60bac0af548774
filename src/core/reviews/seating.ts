import { FoundryError } from '../../platform/errors.ts';
import { configurationOf } from '../llm/configuration.ts';
import { type Features, featuresOf, switchedOff } from '../llm/features.ts';
import { labelOf, type Provider } from '../llm/providers.ts';
import { tryChooseProviders, type Wish } from '../llm/selection.ts';
import type { Project } from '../project.ts';
import type { ReviewKind } from './allowance.ts';
import { usualThreshold } from './consensus.ts';

export interface PanelWish extends Wish {
  threshold?: number;
  dryRun?: boolean;
}

export interface Panel {
  /** Each seat gives one opinion. Its later providers are fallbacks. */
  seats: Provider[][];
  threshold: number;
  /** Set when the call made a pass easier than the user's own settings do. */
  isLenient: boolean;
}

const needs: Record<ReviewKind, (keyof Features)[]> = {
  spec: ['llm_tools'],
  fidelity: ['llm_tools', 'llm_fidelity_review'],
};

function seatsOf(project: Project, providers: Provider[]): Provider[][] {
  return featuresOf(project).llm_multi_provider ? providers.map((provider) => [provider]) : [providers];
}

/** A call may add reviewers, but each must add a vote to the threshold, or they could outvote the user's. */
function isLenient(project: Project, seats: Provider[][], threshold: number): boolean {
  const nameOf = (seat: Provider[]): string => seat.map(labelOf).join();
  const asked = new Set(seats.map(nameOf));
  const usual = seatsOf(project, configurationOf(project).chain).map(nameOf);
  const added = seats.length - usual.length;

  return !usual.every((name) => asked.has(name)) || threshold < usualThreshold(usual.length) + added;
}

/** Who would review, or why nobody would. */
export function panelFor(project: Project, kind: ReviewKind, wish: PanelWish = {}): Panel | FoundryError {
  const providers = switchedOff(project, ...needs[kind]) ?? tryChooseProviders(project, wish);
  if (providers instanceof FoundryError) return providers;

  const seats = seatsOf(project, providers);
  const { threshold = usualThreshold(seats.length) } = wish;
  return { seats, threshold, isLenient: isLenient(project, seats, threshold) };
}
