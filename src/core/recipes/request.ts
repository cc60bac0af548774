/** A recipe and its arguments in one line, as settings and checks name them: `apps::build {id}`. */
export function requestFrom(line: string): { recipe: string; args: string[] } {
  const [recipe = '', ...args] = line.trim().split(/\s+/);
  return { recipe, args };
}
