import type { Call } from '../core/call.ts';
import type { Project } from '../core/project.ts';
import type { ObjectSchema } from '../platform/schema.ts';
import type { Toolset } from './toolset.ts';

/** `--read-only` keeps only `read`. `run` starts a program or reaches the network. */
export type Effect = 'read' | 'write' | 'run' | 'hardware';

export type Arguments = Record<string, unknown>;

/** A call by tool name, with `action` among the arguments of a router. */
export type SampleCall = [tool: string, args: Arguments];

export interface Context {
  project: Project;
  use: Project['use'];
  call: Call;
  /** Adds to the reply's `warnings`. */
  warn(message: string): void;
  /** Adds to the envelope's `meta`. */
  addMeta(fields: Record<string, unknown>): void;
  /** The toolsets being served, less what `--read-only` removes. */
  toolsets(): Promise<Toolset[]>;
}

interface Definition<Input, Output> {
  name: string;
  description: string;
  effect: Effect;
  /** Set on a `write` that removes or overwrites what the user stored. */
  destructive?: true;
  input: ObjectSchema<Input>;
  output: ObjectSchema<Output>;
  /** The self-test runs these in order, in a scratch project of their own. Each must succeed. */
  examples: NoInfer<Partial<Input>>[];
  /** Calls that prepare that scratch project. */
  given?: SampleCall[];
  /** Settings for that scratch project, as flags would give them. */
  givenSettings?: Record<string, string>;
  /** Rewrites other accepted spellings into the advertised one, before validation. */
  adapt?: (raw: Arguments) => Arguments;
  run: (args: NoInfer<Input>, context: Context) => NoInfer<Output> | Promise<NoInfer<Output>>;
  /** For a command meant for people or pipes: what the CLI prints in place of the envelope. */
  print?: (result: NoInfer<Output>) => string;
  /** For a command that a person watches: the CLI prints its progress, and puts its questions to the terminal. */
  interactive?: true;
}

export type Operation = Definition<Arguments, Record<string, unknown>>;

export interface Router {
  name: string;
  /** Says when to use the tool. The actions and their arguments are appended to it. */
  description: string;
  actions: Operation[];
  adapt?: (raw: Arguments, project: Project) => Arguments;
}

export type Tool = Operation | Router;

/** Infers the handler's types from the schemas, then forgets them so that operations fit in one list. */
export function operation<Input, Output>(definition: Definition<Input, Output>): Operation {
  return definition as unknown as Operation;
}

/** A router's actions, or the one operation that the tool is. */
export function operationsOf(tool: Tool): Operation[] {
  return 'actions' in tool ? tool.actions : [tool];
}
