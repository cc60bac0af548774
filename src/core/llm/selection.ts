import { variableFor } from '../../platform/config.ts';
import { FoundryError } from '../../platform/errors.ts';
import type { Project } from '../project.ts';
import { checkedModel, parseChoice } from './choice.ts';
import { configurationOf } from './configuration.ts';
import { distinct, isApi, type Provider, vendors } from './providers.ts';
import type { ProviderId } from './settings.ts';

export interface Wish {
  /** Each as `ID` or `ID:MODEL`. Without any, the user's providers in their order. */
  providers?: string[];
  /** Replaces the model of the first provider. */
  model?: string;
}

export function howToEnable(id: ProviderId): string {
  const [variable] = isApi(id) ? vendors[id].keyVariables : [];
  return variable ? `set ${variable}` : `name it in ${variableFor('llm.providers')} or their own config.toml`;
}

export function noProvider(reason = 'No model provider is configured.', id?: ProviderId): FoundryError {
  const how = id
    ? howToEnable(id)
    : `set a vendor's key, such as OPENAI_API_KEY, or ${variableFor('llm.provider')}`;
  return new FoundryError('AI_NO_PROVIDER', reason, `The user can ${how}.`);
}

function obstructed(obstacle: string): FoundryError {
  return new FoundryError('AI_NO_PROVIDER', obstacle, 'The user can correct their own settings.');
}

/** The providers for a call, at least one. A caller can pick among the user's, and cannot add to them. */
export function chooseProviders(project: Project, { providers = [], model }: Wish = {}): Provider[] {
  const { usable, chain, obstacle } = configurationOf(project);

  const named = providers.map((text): Provider => {
    const choice = parseChoice(text, 'provider');
    const provider = chain.find(({ id }) => id === choice.id) ?? usable.get(choice.id);
    if (obstacle) throw obstructed(obstacle);
    if (!provider) throw noProvider(`${choice.id} is not configured.`, choice.id);
    return choice.model ? { ...provider, model: choice.model } : provider;
  });

  const [first, ...rest] = named.length > 0 ? named : chain;
  if (!first) throw obstacle ? obstructed(obstacle) : noProvider();

  const chosen = [model ? { ...first, model } : first, ...rest];
  for (const provider of chosen) if (provider.model) checkedModel(provider.model);
  return distinct(chosen);
}

/** Like `chooseProviders`, for callers that can do without a model: having none is returned, not thrown. */
export function tryChooseProviders(project: Project, wish?: Wish): Provider[] | FoundryError {
  try {
    return chooseProviders(project, wish);
  } catch (error) {
    if (error instanceof FoundryError && error.code === 'AI_NO_PROVIDER') return error;
    throw error;
  }
}
