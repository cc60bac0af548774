import type { ToolsetName } from '../core/settings.ts';
import { FoundryError } from '../platform/errors.ts';
import { quoted } from '../platform/text.ts';
import type { Arguments, Context } from '../tools/operation.ts';

export interface ApiRequest extends Context {
  /** The value of a `{name}` in the route's path. */
  part(name: string): string;
  query: Record<string, string | undefined>;
  body: Arguments;
  /** Where a stream goes on from: `Last-Event-ID`, else `?after=`. */
  after?: number;
  /** The data of an operation, called as MCP and the CLI call it. */
  run(tool: string, args?: Arguments): Promise<Arguments>;
}

export interface StreamEvent {
  id: number;
  type: string;
  data: object;
}

/** A proxy may close a stream at any time, so only this status, as in the standard, says that no more will come. */
export const streamIsOver = { status: 204 } as const;

export type Answer =
  | { data: object; status?: number }
  | { bytes: Buffer; type: string }
  | { events: AsyncIterable<StreamEvent[]> }
  | typeof streamIsOver;

export interface Route {
  method: 'GET' | 'POST';
  /** Under `/api/`, with `{name}` for one segment and `{+name}` for the rest. */
  path: string;
  /** A route that reads `core/` itself must still go when its toolset is not served. */
  toolset?: ToolsetName;
  answer(request: ApiRequest): Answer | Promise<Answer>;
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new FoundryError('VALIDATION_ERROR', `${quoted(segment)} is badly encoded.`, 'Write % as %25.');
  }
}

export function findRoute(routes: Route[], method: string, path: string): [Route, (name: string) => string] {
  const matches = routes.flatMap((route) => {
    const pattern = route.path.replace(
      /\{(\+?)(\w+)\}/g,
      (_, rest, name) => `(?<${name}>${rest ? '.' : '[^/]'}+)`,
    );
    const match = path.match(new RegExp(`^/api/${pattern}/?$`));
    return match ? [{ route, parts: match.groups }] : [];
  });

  const found = matches.find(({ route }) => route.method === method);
  if (found) return [found.route, (name) => decoded(found.parts?.[name] ?? '')];

  const allow = [...new Set(matches.map(({ route }) => route.method))].join(', ');
  if (!allow)
    throw new FoundryError('NOT_FOUND', `There is no ${quoted(path)}.`, 'docs/war-room.md lists the routes.');
  throw new FoundryError('METHOD_NOT_ALLOWED', `${quoted(path)} does not take ${method}.`, `Use ${allow}.`, {
    allow,
  });
}
