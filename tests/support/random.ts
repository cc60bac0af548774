/** A seeded source of choices, so that a property test fails the same way twice. */
export function seeded(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;

  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (limit: number) => Math.floor(next() * limit);
  const pick = <Item>(items: ArrayLike<Item>) => items[below(items.length)];
  const some = <Item>(most: number, make: (index: number) => Item) =>
    Array.from({ length: below(most + 1) }, (_, index) => make(index));

  return { next, below, pick, some };
}
