/** The texts that something may come to, one for each branch of its conditionals. */
export type Alternatives = string[];

export const mostAlternatives = 64;

/** Joins parts in every combination or, past the limit, so that each alternative appears at least once. */
export function joined(parts: Alternatives[], separator = ''): Alternatives {
  const combinations = parts.reduce((product, { length }) => product * length, 1);
  const isExhaustive = combinations <= mostAlternatives;
  const count = isExhaustive ? combinations : parts.reduce((most, { length }) => Math.max(most, length), 1);

  return Array.from({ length: count }, (_, variant) => {
    let digits = variant;

    const chosen = parts.map((part) => {
      const text = part[digits % part.length];
      if (isExhaustive) digits = Math.floor(digits / part.length);
      return text;
    });
    return chosen.join(separator);
  });
}
