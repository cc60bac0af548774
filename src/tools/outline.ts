import type { Settings } from '../core/settings.ts';
import type { Operation } from './operation.ts';
import type { Toolset } from './toolset.ts';

/* An outline is the part of a definition that is plain data: enough to list tools without loading them. */

export type OperationOutline = Pick<Operation, 'name' | 'description' | 'effect' | 'destructive' | 'input'> &
  Partial<Pick<Operation, 'output'>>;

export interface RouterOutline {
  name: string;
  description: string;
  actions: OperationOutline[];
}

export type ToolOutline = OperationOutline | RouterOutline;

export interface ToolsetOutline {
  name: string;
  instructions?: string;
  tools: ToolOutline[];
  commands?: ToolOutline[];
}

export type Selection = Pick<Settings, 'toolsets' | 'read_only'>;

/** A router's actions, or the one operation that the tool is. */
export function operationsOf<Single extends OperationOutline>(
  tool: Single | { actions: Single[] },
): Single[] {
  return 'actions' in tool ? tool.actions : [tool];
}

export function outlineOf({ name, instructions, tools, commands }: Toolset): ToolsetOutline {
  const ofOperation = ({ name, description, effect, destructive, input }: Operation): OperationOutline => ({
    name,
    description,
    effect,
    destructive,
    input,
  });
  const ofTool = (tool: Toolset['tools'][number]): ToolOutline =>
    'actions' in tool
      ? { name: tool.name, description: tool.description, actions: tool.actions.map(ofOperation) }
      : { ...ofOperation(tool), output: tool.output };

  return { name, instructions, tools: tools.map(ofTool), commands: commands?.map(ofTool) };
}

function readingTools<Kind extends ToolOutline>(tools: Kind[]): Kind[] {
  return tools.flatMap((tool) => {
    const reading = operationsOf<OperationOutline>(tool).filter(({ effect }) => effect === 'read');
    if (reading.length === 0) return [];
    return ['actions' in tool ? { ...tool, actions: reading } : tool];
  });
}

export function isSelected(name: string, { toolsets }: Selection): boolean {
  return name === 'server' || toolsets.some((chosen) => chosen === name);
}

/** What is left of `toolsets` after `--toolsets` and `--read-only`. */
export function select<Kind extends ToolsetOutline>(toolsets: Kind[], selection: Selection): Kind[] {
  const chosen = toolsets.filter(({ name }) => isSelected(name, selection));
  if (!selection.read_only) return chosen;

  return chosen.map((toolset) => ({
    ...toolset,
    tools: readingTools(toolset.tools),
    commands: readingTools(toolset.commands ?? []),
  }));
}
