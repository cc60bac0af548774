import { FoundryError } from '../../platform/errors.ts';

/** The most of each in one spec, far above real use. Nesting has room for the deepest metadata of a call. */
export const specLimits = { MB: 100, nodes: 100_000, dependencies: 500_000, 'levels of nesting': 200 };

type Unit = keyof typeof specLimits;

export function overLimit(subject: string, unit: Unit): FoundryError {
  const message = `${subject} is past the limit of ${specLimits[unit]} ${unit}.`;
  return new FoundryError('LIMIT_EXCEEDED', message, 'Nothing was written. Make it smaller, or split it.');
}

export function requireWithin(subject: string, amount: number, unit: Unit): void {
  if (amount > specLimits[unit]) throw overLimit(subject, unit);
}
