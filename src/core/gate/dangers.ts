import { clip, escapeRegExp } from '../../platform/text.ts';
import { lastPart, type Recipe } from '../recipes/justfile.ts';
import * as known from './vocabulary.ts';

export interface Danger {
  reason: string;
  hardware: boolean;
}

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
}

export function isListed({ name, aliases }: Recipe, patterns: string[]): boolean {
  return patterns.some((pattern) => {
    const matcher = new RegExp(
      `^${pattern.split('*').map(escapeRegExp).join('.*').replace(/[-_]/g, '[-_]')}(?:::.*)?$`,
      'i',
    );
    return [name, ...aliases].some((each) => matcher.test(each));
  });
}

export function dangersInName(recipe: Recipe): Danger[] {
  const own = lastPart(recipe.name).toLowerCase();
  const places = {
    name: [own, lastPart(recipe.name)],
    module: [recipe.module.prefix],
    group: recipe.groups,
    alias: recipe.aliases,
  };

  const inWords = Object.entries(places).flatMap(([place, names]) =>
    names
      .flatMap(wordsOf)
      .filter((word) => known.hardwareWord.test(word) || known.outwardWord.test(word))
      .map((word) => ({ reason: `has "${word}" in its ${place}`, hardware: known.hardwareWord.test(word) })),
  );
  const isWhole = known.hardwareName.test(own) || known.outwardName.test(own);
  return isWhole
    ? [{ reason: `is named ${own}`, hardware: known.hardwareName.test(own) }, ...inWords]
    : inWords;
}

export function dangersInCommand(command: string, patterns: RegExp[]): Danger[] {
  return patterns.flatMap((pattern) => {
    const hardware = pattern !== known.publishingCommand;
    const found = (hardware ? known.offline : known.dryRun).test(command)
      ? undefined
      : command.match(pattern)?.[0];
    const shown = clip(found?.replace(/[\ue000-\uf002]+/g, '…') ?? '', 60);
    return found ? [{ reason: `calls \`${shown}\``, hardware }] : [];
  });
}
