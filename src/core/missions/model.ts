import { ask } from '../llm/ask.ts';
import type { Answer, CallOptions, ModelRequest } from '../llm/exchange.ts';
import { chooseProviders } from '../llm/selection.ts';
import type { Project } from '../project.ts';

/** Where a mission's answers come from: the user's providers, or the demo's fixtures. */
export interface Model {
  /** An agent CLI, which works in the workspace with its own tools and takes none of Foundry's. */
  isAgent: boolean;
  ask<Value>(
    request: ModelRequest<Value>,
    options: CallOptions,
    department: string,
  ): Promise<Pick<Answer<Value>, 'message' | 'value'>>;
}

export function liveModel(project: Project, labels: string[]): Model {
  const chosen = chooseProviders(project, { providers: labels });
  // A conversation that began with one kind of provider cannot go on with the other.
  const providers = chosen.filter(({ kind }) => kind === chosen[0]?.kind);

  return {
    isAgent: chosen[0]?.kind === 'agent',
    ask: (request, options) => ask(project, providers, request, options),
  };
}
