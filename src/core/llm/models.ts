import type { ApiId } from './settings.ts';

/** When the models and prices below were last checked. `llm.prices` adds to them. */
export const tableDate = '2027-01-02';

export const defaultModels: Record<ApiId, string> = {
  openai: 'gpt-6.1-terra',
  anthropic: 'claude-sonnet-5-5',
  gemini: 'gemini-3.8-flash',
  local: 'llama3.2',
};

/** Dollars per million tokens, on the standard tier. */
export interface Price {
  input: number;
  output: number;
  /** Where it is not known, a cache read counts as plain input. */
  cached_input?: number;
  /** How many times the price of input a cache write costs. */
  cacheWrite?: number;
  /** Factors for the whole request, once its input passes `above` tokens. */
  long?: { above: number; input: number; output: number };
}

const gpt6 = { cacheWrite: 1.25, long: { above: 272_000, input: 2, output: 1.5 } };
const claude = { cacheWrite: 1.25 };

export const prices: Record<string, Price> = {
  'gpt-6-luna': { input: 0.1, cached_input: 0.01, output: 0.5, ...gpt6 },
  'gpt-6.1-terra': { input: 1, cached_input: 0.05, output: 5, ...gpt6 },
  'gpt-6.1-sol': { input: 2, cached_input: 0.1, output: 10, ...gpt6 },
  'gpt-6.2-sol': { input: 2, output: 10, ...gpt6 },
  'gpt-6.3-astra': { input: 8, cached_input: 0.4, output: 40, ...gpt6 },
  'gpt-4.1': { input: 2, cached_input: 0.5, output: 8 },
  'gpt-4.1-mini': { input: 0.4, cached_input: 0.1, output: 1.6 },
  'text-embedding-3-small': { input: 0.02, output: 0 },

  'claude-haiku-5-5': {
    input: 0.1,
    cached_input: 0.01,
    output: 0.5,
    ...claude,
    long: { above: 100_000, input: 5, output: 5 },
  },
  'claude-haiku-4-5': { input: 1, cached_input: 0.1, output: 5, ...claude },
  'claude-sonnet-5-5': { input: 2, cached_input: 0.1, output: 10, ...claude },
  'claude-sonnet-5-6': { input: 2, output: 10, ...claude },
  'claude-opus-5-5': { input: 4, cached_input: 0.2, output: 20, ...claude },
  'claude-opus-5-6': { input: 4, cached_input: 0.2, output: 20, ...claude },

  'gemini-3.5-flash-lite': { input: 0.3, cached_input: 0.03, output: 2.5 },
  'gemini-3.8-flash': { input: 1.5, cached_input: 0.15, output: 7.5 },
  'gemini-4-argon': { input: 4, cached_input: 0.2, output: 20 },
  'gemini-embedding-2': { input: 0.2, output: 0 },
};
