import { configurationOf } from '../../core/llm/configuration.ts';
import { labelOf } from '../../core/llm/providers.ts';
import { describeProvider } from '../../core/llm/roster.ts';
import { providerIds } from '../../core/llm/settings.ts';
import { decisions, isFinal } from '../../core/missions/events.ts';
import type { Mission } from '../../core/missions/mission.ts';
import { Missions } from '../../core/missions/missions.ts';
import { FoundryError } from '../../platform/errors.ts';
import type { Arguments } from '../../tools/operation.ts';
import {
  type Answer,
  type ApiRequest,
  calling,
  type Route,
  routesOf,
  type StreamEvent,
  streamIsOver,
} from '../route.ts';
import { fileRoutes } from './mission-files.ts';

export interface ProviderChoices {
  providers: { id: string; available: boolean }[];
  /** Whom a mission tries when it names none. */
  order: string[];
  max_cost_usd: number;
}

function isOver({ state }: Mission, seen: number): boolean {
  return isFinal(state.status) && state.ledger.open.size === 0 && seen >= state.sequence;
}

async function* eventsOf(
  mission: Mission,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<StreamEvent[]> {
  for await (const events of mission.follow(after, signal)) {
    yield events.map((event) => ({ id: event.sequence, type: event.type, data: event }));
    if (isOver(mission, events.at(-1)?.sequence ?? after)) return;
  }
}

async function events(request: ApiRequest): Promise<Answer> {
  const { use, part, after = 0, call } = request;
  const mission = use(Missions).get(part('id'));
  // It gives a mission whose coordinator died a new one, so that there is something to watch.
  await request.run('get_mission_status', { mission_id: mission.id });

  const { sequence } = mission.state;
  if (after > sequence) {
    throw new FoundryError(
      'CONFLICT',
      `${mission.id} has only ${sequence} events.`,
      'Read it from the start.',
    );
  }
  return isOver(mission, after) ? streamIsOver : { events: eventsOf(mission, after, call.signal) };
}

/** Names alone: an address may hold a credential. */
function providerChoices({ project }: ApiRequest): ProviderChoices {
  const configuration = configurationOf(project);
  const described = providerIds.map((id) => describeProvider(project, configuration, id));

  return {
    providers: described
      .filter(({ id }) => configuration.usable.has(id))
      .map(({ id, available }) => ({ id, available })),
    order: configuration.chain.map(labelOf),
    max_cost_usd: project.settings.missions.max_cost_usd,
  };
}

const thisMission = ({ part }: ApiRequest): Arguments => ({ mission_id: part('id') });

export const missionRoutes = routesOf('missions', [
  { method: 'GET', path: 'missions', answer: calling('get_mission_status', ({ query }) => query) },
  { method: 'POST', path: 'missions', answer: calling('start_mission', ({ body }) => body, 201) },
  {
    method: 'POST',
    path: 'missions/demo',
    answer: calling('run_demo_self_healing_mission', ({ body }) => body, 201),
  },
  { method: 'GET', path: 'missions/{id}', answer: calling('get_mission_status', thisMission) },
  { method: 'POST', path: 'missions/{id}/cancel', answer: calling('cancel_mission', thisMission) },
  ...decisions.map(
    (decision): Route => ({
      method: 'POST',
      path: `missions/{id}/tasks/{task}/${decision}`,
      answer: calling('decide_mission_task', ({ part }) => ({
        mission_id: part('id'),
        task_id: part('task'),
        decision,
      })),
    }),
  ),
  { method: 'GET', path: 'missions/{id}/events', answer: events },
  ...fileRoutes,
  { method: 'GET', path: 'blueprints', answer: calling('list_blueprints', ({ query }) => query) },
  { method: 'GET', path: 'providers', answer: (request) => ({ data: providerChoices(request) }) },
  { method: 'GET', path: 'plugins', answer: calling('list_departments', () => ({})) },
]);
