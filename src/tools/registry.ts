import type { ToolsetName } from '../core/settings.ts';
import type { Tool } from './operation.ts';
import type { Toolset } from './toolset.ts';

export type RegisteredName = ToolsetName | 'server';

/** Each toolset is loaded when it is first called, so start-up does not grow with the product. */
export const registry: Record<RegisteredName, () => Promise<Toolset>> = {
  workflow: async () => (await import('./workflow/index.ts')).workflow,
  specs: async () => (await import('./specs/index.ts')).specs,
  memory: async () => (await import('./memory/index.ts')).memory,
  llm: async () => (await import('./llm/index.ts')).llm,
  missions: async () => (await import('./missions/index.ts')).missions,
  server: async () => (await import('./server/index.ts')).server,
};

/** Tools whose first answer has a time target. They load without the rest of their toolset. */
export const standalone: Partial<Record<string, () => Promise<Tool>>> = {
  code: async () => (await import('./workflow/code/index.ts')).code,
};

export function loadEveryToolset(): Promise<Toolset[]> {
  return Promise.all(Object.values(registry).map((load) => load()));
}
