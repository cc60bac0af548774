import { inForm, unknown } from './marks.ts';

/* In a word, a variable that may hold several values is written as a group of them, in private characters. */
const [opening, between, closing] = ['\uf003', '\uf004', '\uf005'];
const group = /\uf003([^\uf005]*)\uf005/g;

const mostValues = 32;
const longestValue = 10_000;

export function oneOf(values: string[]): string {
  return values.length === 1 ? values.join('') : opening + values.join(between) + closing;
}

/** The texts with each group replaced by one of its values, enough times for every value to appear. */
export function variantsOf(texts: string[]): string[][] {
  const sizes = [...texts.join('').matchAll(group)].map(([values]) => values.split(between).length);
  const count = sizes.reduce((most, size) => Math.max(most, size), 1);

  return Array.from({ length: count }, (_, variant) =>
    texts.map((text) =>
      text.replace(
        group,
        (_, values: string) => values.split(between).at(variant % values.split(between).length) ?? '',
      ),
    ),
  );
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

  /** Takes note of what a command assigns. */
  follow(words: string[]): void {
    const [first, name, keyword, ...items] = words;
    if (first === 'for' && name && keyword === 'in')
      this.assign(name, ...items.flatMap((item) => item.split(/\s+/)));
    if (first === 'read') for (const word of words.slice(1)) this.assign(word, unknown);

    for (const word of words) {
      const [, variable, appends, value = ''] = word.match(/^([A-Za-z_]\w*)(\+?)=(.*)/s) ?? [];
      if (variable) this.assign(variable, appends ? `${this.valuesOf(variable).at(-1)} ${value}` : value);
    }
  }
}
