import type { ToolsetName } from '../core/settings.ts';
import { FoundryError } from '../platform/errors.ts';
import { quoted } from '../platform/text.ts';
import { matchTemplate } from '../platform/uri-template.ts';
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
  toolset?: ToolsetName;
  answer(request: ApiRequest): Answer | Promise<Answer>;
}

/** The answer of a route that is one operation. */
export function calling(
  tool: string,
  argumentsOf: (request: ApiRequest) => Arguments,
  status?: number,
): Route['answer'] {
  return async (request) => ({ data: await request.run(tool, argumentsOf(request)), status });
}

/** A route that reads `core/` itself must still go when its toolset is not served. */
export function routesOf(toolset: ToolsetName, routes: Route[]): Route[] {
  return routes.map((route) => ({ ...route, toolset }));
}

function requireWellEncoded(path: string): void {
  try {
    decodeURIComponent(path);
  } catch {
    throw new FoundryError('VALIDATION_ERROR', `${quoted(path)} is badly encoded.`, 'Write % as %25.');
  }
}

export function findRoute(routes: Route[], method: string, path: string): [Route, ApiRequest['part']] {
  requireWellEncoded(path);
  const matches = routes.flatMap((route) => {
    const parts = matchTemplate(`/api/${route.path}`, path.replace(/\/$/, ''));
    return parts ? [{ route, parts }] : [];
  });

  const found = matches.find(({ route }) => route.method === method);
  if (found) return [found.route, (name) => found.parts[name] ?? ''];

  const allow = [...new Set(matches.map(({ route }) => route.method))].join(', ');
  if (!allow)
    throw new FoundryError('NOT_FOUND', `There is no ${quoted(path)}.`, 'docs/war-room.md lists the routes.');

  const message = `${quoted(path)} does not take ${method}.`;
  throw new FoundryError('METHOD_NOT_ALLOWED', message, `Use ${allow}.`, { allow });
}
