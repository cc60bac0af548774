import { outlineOf, readingPart, type ToolsetOutline } from './outline.ts';
import { loadEveryToolset } from './registry.ts';

const toolsets = await loadEveryToolset();

/** The build replaces this module with its value, so that listing tools loads none of them. */
export const catalogue: Record<'whole' | 'readOnly', ToolsetOutline[]> = {
  whole: toolsets.map(outlineOf),
  readOnly: toolsets.map(readingPart).map(outlineOf),
};
