import { generatedFolders } from '../../platform/git.ts';

/** A committed bundle repeats every function, and would crowd the ones that can be edited out of a reply. */
export function builtLast<Item>(items: Item[], pathOf: (item: Item) => string): Item[] {
  const isBuilt = (item: Item): boolean =>
    generatedFolders.some((folder) => `/${pathOf(item)}`.includes(`/${folder}/`));
  return [...items.filter((item) => !isBuilt(item)), ...items.filter(isBuilt)];
}
