import type { Project } from '../project.ts';
import { findAgent } from './agents/run.ts';
import type { Configuration } from './configuration.ts';
import { shownUrl } from './endpoints.ts';
import { isApi } from './providers.ts';
import { howToEnable } from './selection.ts';
import type { ProviderId } from './settings.ts';

export interface RosterEntry {
  id: ProviderId;
  /** Whether a call may use it. */
  available: boolean;
  model?: string;
  base_url?: string;
  installed?: boolean;
  /** Why it is not available. */
  reason?: string;
}

/** What is known of a provider without running or reaching it. */
export function describeProvider(
  project: Project,
  configuration: Configuration,
  id: ProviderId,
): RosterEntry {
  const { chain, usable, obstacle } = configuration;
  const provider = chain.find((each) => each.id === id) ?? usable.get(id);
  const installed = isApi(id) ? undefined : findAgent(project, id) !== undefined;

  const reasons = [
    installed === false && 'Not installed.',
    !provider && `The user can ${howToEnable(id)}.`,
    obstacle,
  ];
  const reason = reasons.find(Boolean) || undefined;
  const base_url = provider?.kind === 'api' ? shownUrl(provider) : undefined;
  return { id, available: !reason, model: provider?.model, base_url, installed, reason };
}
