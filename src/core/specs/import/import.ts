import { basename, dirname, join, relative } from 'node:path';
import { FoundryError } from '../../../platform/errors.ts';
import { isFile, readText, resolveInside } from '../../../platform/files.ts';
import { quoted } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { describeCycle, findCycles } from '../cycles.ts';
import { closedChildren, createSpec } from '../edit/plans.ts';
import { flattened, type PlannedNode, plant } from '../edit/planting.ts';
import { testRecipeOf } from '../evidence/checks.ts';
import { type Folder, rootId } from '../format.ts';
import type { Spec } from '../spec.ts';
import { warningOf } from './plan.ts';
import { readSpecKit } from './spec-kit.ts';
import { readTaskMaster } from './task-master.ts';

export interface ImportRequest {
  path?: string;
  name?: string;
  tag?: string;
  folder: Folder;
  dryRun?: boolean;
}

const largestMegabytes = 50;

function sourceFile({ root }: Project, path: string): string {
  const candidates = ['', 'tasks.md', 'tasks.json', 'tasks/tasks.json'];
  const file = candidates.map((name) => resolveInside(root, join(path, name))).find(isFile);

  if (!file) {
    const remediation = "Give the path of Task Master's tasks.json or Spec Kit's tasks.md.";
    throw new FoundryError('NOT_FOUND', `There are no tasks at ${quoted(path)}.`, remediation);
  }
  return file;
}

/** A link to no task would hold its task up for ever, so it is set aside. Returns those links. */
function dropDanglingLinks(nodes: PlannedNode[]): string[] {
  const keys = new Set(nodes.map(({ key }) => key));
  const isDangling = (target: string | PlannedNode): boolean =>
    typeof target === 'string' && !keys.has(target);

  return nodes.flatMap((node) => {
    const dangling = node.dependsOn?.filter(isDangling) ?? [];
    if (dangling.length === 0) return [];

    node.dependsOn = node.dependsOn?.filter((target) => !isDangling(target));
    node.metadata = { ...node.metadata, unresolved_dependencies: dangling };
    return dangling.map((target) => `${node.key ?? node.title} → ${target}`);
  });
}

/** Spec Kit has phases whose work is to write tests that fail. */
const endsRed = /\btests? first\b|\bTDD\b|\bmust fail\b/i;

/** Finished phases must not hold up the rest, but a plan that is ticked throughout still has to pass once. */
function closePhases(phases: PlannedNode[], testRecipe: string | undefined): void {
  const isOpen = ({ children, status }: PlannedNode): boolean =>
    children?.length ? children.some(isOpen) : status !== 'completed';
  const open = phases.filter(
    (phase) => isOpen(phase) && (phase === phases.at(-1) || !endsRed.test(phase.title)),
  );

  for (const phase of open.length > 0 ? open : phases.slice(-1))
    phase.children = closedChildren(phase, testRecipe);
}

/** Makes a spec of another tool's plan, leaving that tool's file as it is. */
export async function importSpec(
  project: Project,
  request: ImportRequest,
): Promise<{ spec: Spec; warnings: string[] }> {
  const { path = '.taskmaster', tag, folder, dryRun } = request;
  const file = sourceFile(project, path);
  const shown = relative(project.root, file);
  const text = readText(file, largestMegabytes) ?? '';
  const plan = /\.json$/i.test(file) ? readTaskMaster(text, shown, tag) : readSpecKit(text);

  const nodes = flattened(plan.phases);
  if (!nodes.some(({ type }) => type === 'task')) {
    const remediation = 'The file must be UTF-8. In Markdown, a task looks like "- [ ] T001 Title".';
    throw new FoundryError('INVALID_FORMAT', `${shown} holds no tasks.`, remediation);
  }

  const dangling = dropDanglingLinks(nodes);
  closePhases(plan.phases, await testRecipeOf(project));

  const name = request.name ?? plan.name ?? basename(dirname(file));
  const metadata = { ...plan.metadata, imported_from: shown };
  const spec = await createSpec(project, { name, folder, metadata, dryRun }, (draft) =>
    plant(draft, rootId, plan.phases),
  );

  const warnings = [
    ...plan.warnings,
    ...warningOf('Dependencies on absent tasks were set aside', dangling),
    ...findCycles(spec.list, 3).map((cycle) => `These wait for each other: ${describeCycle(cycle)}.`),
  ];
  return { spec, warnings };
}
