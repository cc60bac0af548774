import type { ObjectSchema } from '../../platform/schema.ts';
import { coerce } from '../../platform/validate.ts';
import type { ToolDefinition } from '../llm/exchange.ts';
import type { ExternalTool } from '../mcp-client/granted-tools.ts';

/** A tool that a department's model may call. What `run` throws goes back to the model as the result. */
export interface ModelTool extends ToolDefinition {
  run(args: Record<string, unknown>): Promise<string> | string;
}

export function modelTool<Input>(
  name: string,
  description: string,
  parameters: ObjectSchema<Input>,
  run: (args: Input) => Promise<string> | string,
): ModelTool {
  return { name, description, parameters, run: (args) => run(coerce(parameters, args)) };
}

/** Vendors allow a name only letters, digits, `_` and `-`, so `SERVER/TOOL` becomes `SERVER__TOOL`. */
export function fromExternal({ name, description, inputSchema, call }: ExternalTool): ModelTool {
  return {
    name: name
      .replace('/', '__')
      .replace(/[^\w-]/g, '_')
      .slice(0, 64),
    description,
    parameters: inputSchema,
    async run(args) {
      const { text, isError } = await call(args);
      if (isError) throw new Error(text);
      return text;
    },
  };
}
