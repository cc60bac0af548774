import { outlineOf, type ToolsetOutline } from './outline.ts';
import { loadEveryToolset } from './registry.ts';

/** The build replaces this module with its value, so that listing tools loads none of them. */
export const catalogue: ToolsetOutline[] = (await loadEveryToolset()).map(outlineOf);
