import { joined } from './alternatives.ts';
import { inForm, unknown } from './marks.ts';

/* In a word, a variable that may hold several values is written as a group of them, in private characters. */
const [opening, between, closing, nextWord] = ['\uf003', '\uf004', '\uf005', '\uf006'];
const group = /\uf003([^\uf005]*)\uf005/g;

const mostValues = 32;
const longestValue = 10_000;

export function oneOf(values: string[]): string {
  return values.length === 1 ? values.join('') : opening + values.join(between) + closing;
}

/** The words of a command, once for each choice from the groups in them. */
export function variantsOf(words: string[]): string[][] {
  const parts = words.join(nextWord).split(group);
  return joined(parts.map((part) => part.split(between))).map((variant) => variant.split(nextWord));
}

/** Every value that each shell variable may have, since which assignments run is not known. */
export class ShellVariables {
  private readonly values: Map<string, string[]>;

  constructor(inherited?: ShellVariables) {
    this.values = new Map(inherited?.values);
  }

  valuesOf(name: string): string[] {
    return this.values.get(name) ?? [unknown];
  }

  assign(name: string, ...values: string[]): this {
    const added = values.map((value) => inForm(value, 'expanded').slice(0, longestValue));
    const all = [...new Set([...(this.values.get(name) ?? []), ...added])];

    // The surplus is kept as one value, so that a flasher or a parameter in it still shows.
    const surplus = all.splice(mostValues).join(' ').slice(0, longestValue);
    this.values.set(name, surplus ? [...all, unknown + surplus] : all);
    return this;
  }

  /** Takes note of arguments that a script, or a function in it, may be given. */
  assignPositional(args: string[]): void {
    for (const [index, value] of args.entries()) this.assign(String(index + 1), value);
    this.assign('@', args.join(' ')).assign('*', args.join(' '));
  }

  /** Takes note of what a command assigns. */
  follow(words: string[]): void {
    const [first, name, keyword, ...items] = words;
    if (first === 'for' && name && keyword === 'in')
      this.assign(name, ...items.flatMap((item) => item.split(/\s+/)));
    if (first === 'set' && name === '--') this.assignPositional(words.slice(2));
    if (first === 'read') for (const word of words.slice(1)) this.assign(word, unknown);

    for (const word of words) {
      const [, variable, appends, value = ''] = word.match(/^([A-Za-z_]\w*)(\+?)=(.*)/s) ?? [];
      if (variable) this.assign(variable, appends ? `${this.valuesOf(variable).at(-1)} ${value}` : value);
    }
  }
}
