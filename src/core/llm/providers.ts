import type { AgentId, ApiId } from './settings.ts';

export interface ApiProvider {
  kind: 'api';
  id: ApiId;
  model: string;
  /** As the user gave it, or the vendor's own. */
  baseUrl: string;
  key?: string;
  organization?: string;
}

export interface AgentProvider {
  kind: 'agent';
  id: AgentId;
  /** Without it, the CLI uses its own default. */
  model?: string;
}

/** A provider that the user has named or given a key, with the model to ask. */
export type Provider = ApiProvider | AgentProvider;

interface Vendor {
  baseUrl: string;
  keyVariables: string[];
  /** A key in the vendor's variable may be meant for the gateway that this one names. */
  urlVariable?: string;
}

export const vendors: Record<ApiId, Vendor> = {
  openai: {
    baseUrl: 'https://api.openai.com/v1',
    keyVariables: ['OPENAI_API_KEY'],
    urlVariable: 'OPENAI_BASE_URL',
  },
  anthropic: {
    baseUrl: 'https://api.anthropic.com',
    keyVariables: ['ANTHROPIC_API_KEY'],
    urlVariable: 'ANTHROPIC_BASE_URL',
  },
  gemini: {
    baseUrl: 'https://generativelanguage.googleapis.com',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
  },
  local: { baseUrl: 'http://localhost:11434/v1', keyVariables: [] },
};

export function isApi(id: string): id is ApiId {
  return Object.hasOwn(vendors, id);
}

/** `ID:MODEL`, the spelling that settings and arguments take. */
export function labelOf({ id, model }: { id: string; model?: string }): string {
  return model ? `${id}:${model}` : id;
}

/** Without repeats of a provider and model. */
export function distinct(providers: Provider[]): Provider[] {
  return [...new Map(providers.map((provider) => [labelOf(provider), provider])).values()];
}
