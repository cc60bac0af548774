/** The callers' names, with `&` after a reference and `?` after an ambiguous one. */
export async function callersOf(foundry, symbol, more = {}) {
  const { callers } = await foundry.call('code', { action: 'callers', symbol, ...more });
  return callers.map(
    ({ name, ambiguous, reference }) => `${name}${reference ? '&' : ''}${ambiguous ? '?' : ''}`,
  );
}
