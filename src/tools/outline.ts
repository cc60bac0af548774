import { type ListedTool, listed } from './listing.ts';
import { operationsOf, type Tool } from './operation.ts';
import type { Toolset } from './toolset.ts';

/** A toolset as plain data: enough to list its tools without loading them. */
export interface ToolsetOutline {
  name: string;
  instructions?: string;
  tools: ListedTool[];
  commands: Pick<Tool, 'name' | 'description'>[];
}

export function outlineOf({ name, instructions, tools, commands = [] }: Toolset): ToolsetOutline {
  return {
    name,
    instructions,
    tools: tools.map(listed),
    commands: commands.map(({ name, description }) => ({ name, description })),
  };
}

function readingTools(tools: Tool[]): Tool[] {
  return tools.flatMap((tool) => {
    const reading = operationsOf(tool).filter(({ effect }) => effect === 'read');
    if (reading.length === 0) return [];
    return ['actions' in tool ? { ...tool, actions: reading } : tool];
  });
}

/** What `--read-only` leaves of a toolset. */
export function readingPart(toolset: Toolset): Toolset {
  return { ...toolset, tools: readingTools(toolset.tools), commands: readingTools(toolset.commands ?? []) };
}
