import { catalogue } from './catalogue.ts';
import type { ToolsetOutline } from './outline.ts';
import { isSelected, type Selection } from './selection.ts';

/** What is left of the catalogue after `--toolsets` and `--read-only`. */
export function servedOutlines(selection: Selection): ToolsetOutline[] {
  const outlines = selection.read_only ? catalogue.readOnly : catalogue.whole;
  return outlines.filter(({ name }) => isSelected(name, selection));
}
