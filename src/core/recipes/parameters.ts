import { FoundryError } from '../../platform/errors.ts';
import { quoted } from '../../platform/text.ts';
import type { Parameter } from './dump.ts';
import type { Recipe } from './justfile.ts';

export function isOption({ long, short }: Parameter): boolean {
  return Boolean(long || short);
}

export function optionWords({ long, short }: Parameter, value: string): string[] {
  return long ? [`--${long}=${value}`] : [`-${short}`, value];
}

function isSwitch({ value, flag }: Parameter): boolean {
  return flag === true || (value ?? null) !== null;
}

export function isRequired(parameter: Parameter): boolean {
  return parameter.default === null && parameter.kind !== 'star' && parameter.flag !== true;
}

/** A parameter as a caller would write it: `app`, `mode=debug`, `*args`, `--port=…`. */
export function describeParameter(parameter: Parameter): string {
  const { name, kind, long, short } = parameter;
  const fallback = typeof parameter.default === 'string' ? parameter.default || "''" : '…';

  if (isOption(parameter)) {
    const option = (long ? `--${long}` : `-${short}`) + (isSwitch(parameter) ? '' : ` ${name.toUpperCase()}`);
    return isRequired(parameter) ? option : `[${option}]`;
  }
  const mark = { singular: '', plus: '+', star: '*' }[kind];
  return mark + name + (parameter.default === null ? '' : `=${fallback}`);
}

export function usageOf({ name, parameters }: Recipe): string {
  return [name, ...parameters.map(describeParameter)].join(' ');
}

/** The values that each parameter would get, by position. just would run a surplus one as another recipe. */
export function bindArguments(recipe: Recipe, args: readonly string[]): string[][] {
  const { parameters } = recipe;
  const values = new Map(parameters.map((parameter): [Parameter, string[]] => [parameter, []]));
  const positional = parameters.filter((parameter) => !isOption(parameter));
  const words = args.values();
  let readsOptions = parameters.some(isOption);

  const refuse = (problem: string): never => {
    throw new FoundryError(
      'VALIDATION_ERROR',
      `${recipe.name} ${problem}.`,
      `Its usage is: ${usageOf(recipe)}`,
    );
  };

  for (const word of words) {
    if (word.includes('\0')) refuse('cannot take a NUL character');

    if (readsOptions && word === '--') readsOptions = false;
    else if (readsOptions && /^-./.test(word)) {
      const [name, inline] = word.split(/=(.*)/s);
      const option =
        parameters.find(
          ({ long, short }) => (long && name === `--${long}`) || (short && name === `-${short}`),
        ) ?? refuse(`has no option ${quoted(name)}`);
      const value = isSwitch(option)
        ? ''
        : (inline ?? words.next().value ?? refuse(`needs a value for ${name}`));
      values.get(option)?.push(value);
    } else {
      const parameter = positional[0] ?? refuse(`has no parameter left for ${quoted(word)}`);
      values.get(parameter)?.push(word);
      if (parameter.kind === 'singular') positional.shift();
    }
  }

  const missing = parameters.find(
    (parameter) => isRequired(parameter) && values.get(parameter)?.length === 0,
  );
  return missing ? refuse(`needs a value for ${missing.name}`) : [...values.values()];
}
