import type { Project } from '../project.ts';
import type { Cost, Settlement, Usage } from './exchange.ts';
import { type Price, prices } from './models.ts';
import type { ApiProvider } from './providers.ts';

const loopback = /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;
const snapshotDate = /-(?:\d{4}-\d\d-\d\d|\d{8})$/;

/** What a vendor adds to a request unseen, such as its instructions for tools. */
const hiddenTokens = 1_000;

export function nanodollars(dollars: number): number {
  return Math.round(dollars * 1e9);
}

/** A cost as replies show it. */
export function inDollars(cost: Cost): number | 'unknown' | 'unmetered' {
  return typeof cost === 'number' ? cost / 1e9 : cost;
}

export function totalOf(costs: Cost[]): Cost {
  const amounts = costs.filter((cost) => typeof cost === 'number');
  return costs.find((cost) => typeof cost !== 'number') ?? amounts.reduce((sum, cost) => sum + cost, 0);
}

/** Undefined when it is not known. `local` can be a paid service, so it is free only on this machine. */
export function priceOf(project: Project, { id, model, baseUrl }: ApiProvider): Price | undefined {
  const names = [model, model.replace(snapshotDate, '')];
  const within = (table: Record<string, Price>): Price | undefined =>
    names.map((name) => (Object.hasOwn(table, name) ? table[name] : undefined)).find(Boolean);

  const own = within(project.settings.llm.prices);
  const listed = within(prices);
  if (own || listed) return { ...listed, cached_input: undefined, ...((own ?? listed) as Price) };

  return id === 'local' && loopback.test(new URL(baseUrl).hostname) ? { input: 0, output: 0 } : undefined;
}

/** Whole nanodollars, rounded up. */
export function costOf(price: Price | undefined, { input, cacheRead, cacheWrite, output }: Usage): Cost {
  if (!price) return 'unknown';

  const factors = price.long && input > price.long.above ? price.long : { input: 1, output: 1 };
  // Picodollars a token are whole numbers, so the sum has no rounding error to push it up.
  const charge = (tokens: number, dollarsPerMillion: number): number =>
    tokens * Math.round(dollarsPerMillion * 1e6);

  const picodollars =
    charge(Math.max(0, input - cacheRead - cacheWrite), price.input * factors.input) +
    charge(cacheRead, (price.cached_input ?? price.input) * factors.input) +
    charge(cacheWrite, price.input * (price.cacheWrite ?? 1) * factors.input) +
    charge(output, price.output * factors.output);
  return Math.ceil(picodollars / 1_000);
}

/** Without its usage, nobody knows what an answer cost. */
export function settlementOf(price: Price | undefined, usage: Usage | undefined): Settlement {
  return usage ? { outcome: 'succeeded', cost: costOf(price, usage), usage } : { outcome: 'uncertain' };
}

/** No token is shorter than a byte, and no input costs more than a cache write. */
export function worstCaseOf(price: Price | undefined, requestBytes: number, maxTokens: number): Cost {
  const input = requestBytes + hiddenTokens;
  return costOf(price, { input, cacheRead: 0, cacheWrite: input, output: maxTokens });
}
