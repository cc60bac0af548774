import { AwaitingAnswer, type Call } from '../core/call.ts';
import type { Project } from '../core/project.ts';
import { FoundryError, toFoundryError } from '../platform/errors.ts';
import { suggest } from '../platform/nearest.ts';
import { choice } from '../platform/schema.ts';
import { quoted } from '../platform/text.ts';
import { coerce, SchemaViolation } from '../platform/validate.ts';
import { catalogue } from './catalogue.ts';
import { signatureOf } from './listing.ts';
import type { Arguments, Context, Operation, Router, Tool } from './operation.ts';
import { readingPart, type ToolsetOutline } from './outline.ts';
import { type RegisteredName, registry, standalone } from './registry.ts';
import type { Outcome } from './replies.ts';
import { isSelected, ServedTools } from './selection.ts';
import { servedOutlines } from './served-outlines.ts';
import type { Toolset } from './toolset.ts';

export type Door = 'mcp' | 'cli';

function offered<Served, Command>(
  toolset: { tools: Served[]; commands?: Command[] },
  door: Door,
): (Served | Command)[] {
  return door === 'cli' ? [...toolset.tools, ...(toolset.commands ?? [])] : toolset.tools;
}

function homesAt(door: Door): ReadonlyMap<string, ToolsetOutline> {
  return new Map(
    catalogue.whole.flatMap((toolset) => offered(toolset, door).map(({ name }) => [name, toolset])),
  );
}

/** Each tool's toolset. */
const homes = { mcp: homesAt('mcp'), cli: homesAt('cli') };

/** The one path from a tool's name and raw arguments to its outcome, for every door. */
export class Dispatcher {
  private readonly loaded = new Map<string, Promise<Toolset>>();

  constructor(private readonly project: Project) {}

  /** Throws NOT_FOUND for a tool that this door does not serve. */
  async find(name: string, door: Door): Promise<Tool> {
    const selection = this.project.use(ServedTools).listedSelection;
    const home = homes[door].get(name);
    const isServed = home && isSelected(home.name, selection);
    const loadAlone = isServed && standalone[name];
    if (loadAlone) return loadAlone();

    const toolset = isServed ? await this.load(home) : undefined;
    const tool = toolset && offered(toolset, door).find((tool) => tool.name === name);
    if (tool) return tool;

    const served = servedOutlines(selection).flatMap((toolset) => offered(toolset, door));
    const names = served.map((tool) => tool.name);
    const remediation = home ? `Add ${home.name} to the toolsets being served.` : suggest(name, names);
    throw new FoundryError('NOT_FOUND', `There is no tool ${quoted(name)}.`, remediation);
  }

  async run(tool: Tool, raw: Arguments, call: Call): Promise<Outcome> {
    const outcome: Outcome = { routed: 'actions' in tool, warnings: [] };

    try {
      // Gemini CLI adds `wait_for_previous` to every schema and passes it on.
      const { wait_for_previous, ...given } = raw;
      const [operation, rest] = 'actions' in tool ? route(tool, given, this.project) : [tool, given];
      outcome.operation = operation;

      if (this.project.use(ServedTools).selection.read_only && operation.effect !== 'read') {
        const message = `The server is read-only, and ${operation.name} does more than read.`;
        throw new FoundryError('READ_ONLY', message, 'The user can restart it without read-only mode.');
      }
      outcome.data = await operation.run(readArguments(operation, rest), this.context(call, outcome));
    } catch (error) {
      if (error instanceof AwaitingAnswer) throw error;
      outcome.error = toFoundryError(error);
    }
    return outcome;
  }

  context(call: Call, outcome: Outcome = { routed: false, warnings: [] }): Context {
    return {
      project: this.project,
      use: this.project.use,
      call,
      warn: (message) => outcome.warnings.push(message),
      addMeta: (fields) => {
        outcome.meta = { ...outcome.meta, ...fields };
      },
      toolsets: async () => {
        const { selection } = this.project.use(ServedTools);
        const toolsets = await Promise.all(servedOutlines(selection).map((each) => this.load(each)));
        return selection.read_only ? toolsets.map(readingPart) : toolsets;
      },
    };
  }

  private load({ name }: ToolsetOutline): Promise<Toolset> {
    const toolset = this.loaded.get(name) ?? registry[name as RegisteredName]();
    this.loaded.set(name, toolset);
    return toolset;
  }
}

function explaining<Value>(usage: () => string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof SchemaViolation)) throw error;

    const code = error.kind === 'missing' ? 'MISSING_REQUIRED' : 'VALIDATION_ERROR';
    throw new FoundryError(code, error.message, usage(), { argument: error.path });
  }
}

function route(router: Router, raw: Arguments, project: Project): [Operation, Arguments] {
  const isMisshapen = raw.action instanceof Object;
  const { action, ...rest } = isMisshapen ? raw : (router.adapt?.(raw, project) ?? raw);
  const exact = router.actions.find(({ name }) => name === action);
  if (exact) return [exact, rest];

  const names = router.actions.map(({ name }) => name);
  const chosen = explaining(
    () => `The actions of ${router.name} are ${names.join(', ')}.`,
    () => {
      if (!action) throw new SchemaViolation('missing', 'action', 'action is required.');
      return coerce(choice(names), action, 'action');
    },
  );
  return [router.actions[names.indexOf(chosen)] as Operation, rest];
}

/** Two names for one idea, each kept from a server that Foundry replaces. Either stands for the other. */
const synonyms = [
  ['limit', 'max_results'],
  ['path', 'file_path'],
  ['symbol', 'name'],
] as const;

function withOwnNames({ input: { properties } }: Operation, raw: Arguments): Arguments {
  return synonyms.reduce((args, [first, second]) => {
    const [own, other] = properties[first] ? [first, second] : [second, first];
    if (!(other in args) || !properties[own] || properties[other]) return args;

    const { [other]: value, ...rest } = args;
    return { ...rest, [own]: rest[own] ?? value };
  }, raw);
}

function readArguments(operation: Operation, raw: Arguments): Arguments {
  return explaining(
    () => `Call it as ${signatureOf(operation)}.`,
    () => coerce(operation.input, withOwnNames(operation, operation.adapt?.(raw) ?? raw)),
  );
}
