import { FoundryError } from '../../platform/errors.ts';
import { shellLine } from '../../platform/text.ts';
import { Gate, type Verdict } from '../gate/gate.ts';
import type { Project } from '../project.ts';
import { needsTests } from '../testing/test-runs.ts';
import { secretsAddedBy } from './dotenv.ts';
import { requireJust } from './just.ts';
import type { Justfile } from './justfile.ts';
import { bindArguments } from './parameters.ts';
import { workingFolders } from './working-folders.ts';

export interface RecipeRequest {
  recipe: string;
  args?: string[];
  /** In seconds. */
  timeout?: number;
  /** Gates the run as a hardware job for this reason, whatever the recipe looks like. */
  hardwareBecause?: string;
  /** The run is for its tests, whatever the recipe is called. */
  isTestRun?: boolean;
  /** It was asked for by name alone, and not as a gate or a check, so it may have nothing to do with tests. */
  isAdHoc?: boolean;
}

/** One run of `just`, checked and ready. It is plain data, so that another process can carry it out. */
export interface RunPlan {
  request: RecipeRequest;
  recipe: string;
  just: string;
  argv: string[];
  /** As a person would type it in the project's folder. */
  command: string;
  timeout: number;
  verdict?: Verdict;
  /** To be masked, besides those in the environment. */
  secrets: string[];
  /** Where the paths in its output may start from. */
  folders: string[];
  /** It does not pass if a test runner reports that it ran no tests. */
  isTestRun: boolean;
}

const longestArguments = 100_000;

export function planRun(project: Project, justfile: Justfile, request: RecipeRequest): RunPlan {
  const { settings } = project;
  const { args = [], timeout = settings.jobs.timeout, hardwareBecause } = request;
  if (args.join(' ').length > longestArguments) {
    const message = `The arguments have more than ${longestArguments} characters.`;
    throw new FoundryError('LIMIT_EXCEEDED', message, 'Put long input in a file and pass its path.');
  }

  const recipe = justfile.named(request.recipe);
  const judged = new Gate(justfile, settings).judge(recipe, bindArguments(recipe, args));
  const verdict =
    hardwareBecause && !judged?.hardware ? { ...judged, reason: hardwareBecause, hardware: true } : judged;

  // With --one, just itself refuses an argument that it would otherwise run as a second recipe.
  const argv = [
    ...(verdict?.prompts ? ['--yes'] : []),
    ...(args.length > 0 ? ['--one'] : []),
    recipe.name,
    ...args,
  ];

  return {
    request,
    recipe: recipe.name,
    just: requireJust(project),
    argv,
    command: (verdict?.prompts === 'nested' ? 'JUST_YES=true ' : '') + shellLine(['just', ...argv]),
    timeout,
    verdict,
    secrets: secretsAddedBy(justfile, project.env),
    folders: workingFolders(project.root, justfile, recipe),
    isTestRun: needsTests(justfile, settings, recipe, request),
  };
}
