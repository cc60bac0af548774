import type { IncomingMessage } from 'node:http';
import { unattendedCall } from '../core/call.ts';
import type { Project } from '../core/project.ts';
import { FoundryError } from '../platform/errors.ts';
import { quoted } from '../platform/text.ts';
import { Dispatcher } from '../tools/dispatch.ts';
import type { Arguments } from '../tools/operation.ts';
import type { Outcome } from '../tools/replies.ts';
import { isSelected, ServedTools } from '../tools/selection.ts';
import { readBody } from './body.ts';
import { type Answer, findRoute } from './route.ts';
import { jobRoutes } from './routes/jobs.ts';
import { memoryRoutes } from './routes/memory.ts';
import { missionRoutes } from './routes/missions.ts';
import { projectRoutes } from './routes/project.ts';
import { specRoutes } from './routes/specs.ts';

const routes = [...projectRoutes, ...missionRoutes, ...specRoutes, ...jobRoutes, ...memoryRoutes];

function positionFrom(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,15}$/.test(text)) return Number(text);

  const remediation = 'Pass the id of the last event that you received.';
  throw new FoundryError('VALIDATION_ERROR', `${quoted(text)} is not the id of an event.`, remediation);
}

/** Answers a request under `/api` whose token has been checked. */
export async function answerApi(
  project: Project,
  request: IncomingMessage,
  url: URL,
  signal: AbortSignal,
): Promise<Answer> {
  const [route, part] = findRoute(routes, request.method ?? '', url.pathname);
  if (route.toolset && !isSelected(route.toolset, project.use(ServedTools).selection)) {
    const remediation = `Add ${route.toolset} to the toolsets being served.`;
    throw new FoundryError('NOT_FOUND', `The ${route.toolset} toolset is not served.`, remediation);
  }

  const dispatcher = project.use(Dispatcher);
  const outcome: Outcome = { routed: false, warnings: [] };
  const context = dispatcher.context(unattendedCall(signal), outcome);
  const query = Object.fromEntries(url.searchParams);

  const run = async (tool: string, args: Arguments = {}): Promise<Arguments> => {
    const found = await dispatcher.find(tool, 'mcp');
    const { data = {}, error, warnings } = await dispatcher.run(found, args, context.call);
    if (error) throw error;

    outcome.warnings.push(...warnings);
    return data;
  };

  const answer = await route.answer({
    ...context,
    part,
    query,
    run,
    body: route.method === 'POST' ? await readBody(request) : {},
    after: positionFrom(request.headers['last-event-id']?.toString() ?? query.after),
  });

  const { warnings } = outcome;
  return 'data' in answer && warnings.length > 0 ? { ...answer, data: { ...answer.data, warnings } } : answer;
}
