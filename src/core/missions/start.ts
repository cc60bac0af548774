import { randomBytes } from 'node:crypto';
import { FoundryError } from '../../platform/errors.ts';
import { headCommit, requireGit, tryGit } from '../../platform/git.ts';
import { clip, paragraphs } from '../../platform/text.ts';
import { deliveryFor } from '../llm/ask.ts';
import { nanodollars } from '../llm/prices.ts';
import { labelOf, type Provider } from '../llm/providers.ts';
import { chooseProviders } from '../llm/selection.ts';
import type { Project } from '../project.ts';
import { requireJust } from '../recipes/just.ts';
import { withoutCredentials } from '../secrets.ts';
import { validChecks } from '../web-checks/checks.ts';
import { findBlueprint } from './blueprints/catalogue.ts';
import { type Filled, fillBlueprint } from './blueprints/fill.ts';
import { dollars, requireMetered } from './budget.ts';
import { demoGoal } from './demo/product.ts';
import { loadDepartments } from './departments/index.ts';
import type { Charter } from './events.ts';
import type { Mission } from './mission.ts';
import { Missions } from './missions.ts';
import { completePlan, planningTask, webChecksOf } from './plan.ts';
import { resume } from './recovery.ts';
import { slugOf } from './slug.ts';
import { makeStore, recordOrigin } from './store.ts';

export interface MissionRequest {
  goal?: string;
  title?: string;
  blueprint_id?: string;
  blueprint_parameters?: Record<string, string>;
  provider?: string;
  model?: string;
  max_cost_usd?: number;
  new_repository?: boolean;
}

type Warn = (message: string) => void;

const mostUrls = 20;

async function launch(project: Project, charter: Omit<Charter, 'branch'>, plan?: Filled): Promise<Mission> {
  requireGit(project);

  const tasks = [planningTask, ...(plan ? completePlan(plan.tasks) : [])];
  // Branches outlive the folder that numbers the missions, so a number alone could name an old one.
  const suffix = `${slugOf(charter.title)}-${randomBytes(3).toString('hex')}`;
  const store = makeStore(project.env);

  const mission = project.use(Missions).create((id) => [
    { type: 'mission_created', ...charter, store, branch: `foundry/${id}-${suffix}` },
    { type: 'tasks_planned', tasks, checks: plan?.checks },
  ]);

  recordOrigin(mission);
  await resume(project, mission);
  return mission;
}

function ceilingOf(project: Project, wanted: number | undefined, warn: Warn): number {
  const ceiling = nanodollars(project.settings.missions.max_cost_usd);
  if (wanted === undefined) return ceiling;

  if (nanodollars(wanted) > ceiling)
    warn(`The ceiling stays at ${dollars(ceiling)}: a call can only lower it.`);
  return Math.min(ceiling, nanodollars(wanted));
}

function meteredProviders(project: Project, { provider, model }: MissionRequest): string[] {
  const providers = chooseProviders(project, { providers: provider ? [provider] : [], model });
  const first = providers[0] as Provider;
  const { worstCase } = deliveryFor(project, first, { messages: [], spendingCap: 1 });

  requireMetered(project, { provider: first.id, model: first.model, worstCase });
  return providers.map(labelOf);
}

/** Only the caller's own words count: a blueprint's text may come from the repository. */
function urlsIn({ goal = '', blueprint_parameters = {} }: MissionRequest): string[] {
  const words = [goal, ...Object.values(blueprint_parameters)].join(' ');
  const found = words.match(/https?:\/\/(?:(?!,https?:)[^\s<>"'`])*[^\s<>"'`.,;:!?)\]]/gi) ?? [];
  const urls = [...new Set(found)].filter((url) => URL.canParse(url));
  if (urls.length <= mostUrls) return urls;

  throw new FoundryError(
    'LIMIT_EXCEEDED',
    `A mission can be given ${mostUrls} addresses, not ${urls.length}.`,
    'Give fewer.',
  );
}

/** The commit to branch from; undefined when the project has none. */
async function headOf(project: Project, warn: Warn): Promise<string | undefined> {
  const head = await headCommit(project);
  if (head && (await tryGit(project, ['status', '--porcelain', '--', '.'])).stdout)
    warn('The mission starts from the last commit, and does not see your uncommitted changes.');
  return head;
}

export function startDemo(project: Project): Promise<Mission> {
  requireJust(project);
  const ceiling = nanodollars(project.settings.missions.max_cost_usd);
  return launch(project, {
    title: 'Demo: split a bill',
    goal: demoGoal,
    urls: [],
    providers: [],
    is_demo: true,
    ceiling,
  });
}

/** Checks all that can be checked for free, writes the first events, and leaves the rest to a coordinator. */
export async function startMission(project: Project, request: MissionRequest, warn: Warn): Promise<Mission> {
  const { blueprint_id, blueprint_parameters = {} } = request;
  const blueprint = blueprint_id ? await findBlueprint(project, blueprint_id) : undefined;
  if (!blueprint && Object.keys(blueprint_parameters).length > 0) {
    throw new FoundryError(
      'MISSING_REQUIRED',
      'blueprint_parameters needs a blueprint_id.',
      'list_blueprints shows them.',
    );
  }

  const plan = blueprint && (await fillBlueprint(project, blueprint, blueprint_parameters));
  if (plan?.checks.web) validChecks(webChecksOf(plan.checks.web));

  const goal = withoutCredentials(project, paragraphs(plan?.goal, request.goal?.trim()));
  if (!goal)
    throw new FoundryError(
      'MISSING_REQUIRED',
      'A mission needs a goal or a blueprint_id.',
      'Say what to achieve.',
    );

  const providers = meteredProviders(project, request);
  await loadDepartments(project);

  const isNew = request.new_repository || blueprint?.workspace === 'new';
  const base = isNew ? undefined : await headOf(project, warn);
  if (!base && blueprint?.workspace === 'repository') {
    const message = `${blueprint.id} works on an existing repository, with at least one commit.`;
    throw new FoundryError('VALIDATION_ERROR', message, 'Commit the project, and leave new_repository out.');
  }

  const charter = {
    title: clip((request.title?.trim() || blueprint?.title || goal).replace(/\s+/g, ' '), 80),
    goal,
    blueprint_id: blueprint?.id,
    briefing: plan?.briefing,
    spec_id: plan?.spec_id,
    urls: urlsIn(request),
    providers,
    is_demo: false,
    ceiling: ceilingOf(project, request.max_cost_usd, warn),
    base,
  };
  return launch(project, charter, plan);
}
