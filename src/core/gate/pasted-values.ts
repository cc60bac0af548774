import { FoundryError } from '../../platform/errors.ts';
import { quoted } from '../../platform/text.ts';
import type { Recipe } from '../recipes/justfile.ts';
import type { Quoting } from './shell.ts';

/** The characters that stop being text in each place. */
const codeIn: Record<Quoting, RegExp> = {
  bare: /[^\w@%+=:,./^~\u00a1-\uffff-]|(?<!\w)~/,
  'foreign-string': /[^\w @%+=:,./\u00a1-\uffff-]/,
  double: /["$`\\]/,
  single: /'/,
  comment: /[\n\r]/,
};

/** Refuses values that `recipe` would paste into its script as something other than text. */
export function refuseCode(values: string[], quoting: Quoting, recipe: Recipe, parameter: number): void {
  const value = values.find((each) => codeIn[quoting].test(each));
  if (value === undefined) return;

  const { name, kind } = recipe.parameters[parameter] ?? {};
  const character = value.match(codeIn[quoting])?.[0];
  const fix =
    quoting === 'foreign-string'
      ? `declare $${name} and read it from the environment`
      : kind === 'singular'
        ? `write {{quote(${name})}} with no quotes around it, or declare $${name} and use "$${name}"`
        : `add [positional-arguments] and use "$@" in place of {{${name}}}`;
  const splitting =
    character === ' ' && kind !== 'singular'
      ? ' If these are separate arguments, give each as its own item of args.'
      : '';

  throw new FoundryError(
    'UNSAFE_ARGUMENT',
    `${recipe.name} pastes ${name} into its script, where the ${quoted(character)} in ${quoted(value)} would be read as code. Nothing was run.`,
    `To pass such a value, change the recipe: ${fix}.${splitting}`,
  );
}
