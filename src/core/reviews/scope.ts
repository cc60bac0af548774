import { FoundryError } from '../../platform/errors.ts';
import { resolveInside } from '../../platform/files.ts';
import { isRepository } from '../../platform/git.ts';
import { quoted } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { isFidelityNode, targetOf } from '../specs/evidence/criteria.ts';
import { type WorkingTree, workingTree } from '../specs/evidence/working-tree.ts';
import { type SpecNode, subtree } from '../specs/nodes.ts';
import type { Spec } from '../specs/spec.ts';
import { baseAt, beginningOf, namedBase } from './base.ts';
import { type Change, changesSince } from './changes.ts';
import { tasksAmong } from './plan-findings.ts';
import { overlapping, placesOf, plannedPaths, projectPath, within } from './planned-files.ts';

export interface ScopeWish {
  /** A task, a phase, or a fidelity verify node, which stands for what it verifies. */
  nodeId?: string;
  files?: string[];
  base?: string;
}

/** What a fidelity review is about. */
export interface Scope {
  spec: Spec;
  /** Undefined for the whole spec. */
  top?: SpecNode;
  nodes: readonly SpecNode[];
  tasks: SpecNode[];
  /** Set when the caller named files, which then are all that is reviewed. */
  files?: string[];
  /** The fidelity verify nodes that vouch for exactly this scope. Some files are never all of one. */
  verifies: SpecNode[];
  tree: WorkingTree;
  /** Undefined outside a git repository. */
  base?: string;
  changes: Change[];
  /** The changed files that no node of the spec names. */
  unplanned: Change[];
  /** The changed files that no task answers for, which are shown with those of the tasks. */
  loose: Change[];
}

function topOf(spec: Spec, nodeId: string | undefined): SpecNode | undefined {
  const node = nodeId === undefined ? undefined : spec.node(nodeId);
  if (node?.type === 'verify') return targetOf(spec, node);
  return node === spec.root ? undefined : node;
}

function requireKnown(files: string[], tree: WorkingTree, changes: Change[]): void {
  const known = new Set([...tree.files.keys(), ...changes.map(({ path }) => path)].flatMap(placesOf));
  const unknown = files.find((file) => !known.has(file));
  if (unknown === undefined) return;

  const message = `${quoted(unknown)} is not among the project's files: it is missing, or git ignores it.`;
  throw new FoundryError('NOT_FOUND', message, 'Give paths from the top of the project.');
}

export async function scopeOf(project: Project, spec: Spec, wish: ScopeWish): Promise<Scope> {
  const { root } = project;
  const top = topOf(spec, wish.nodeId);
  const nodes = top ? subtree(spec.nodes, top) : spec.list;
  const files = wish.files?.length
    ? wish.files.map((file) => projectPath(root, resolveInside(root, file)))
    : undefined;

  const isNamed = within(files ?? []);
  const touches = overlapping(files ?? []);
  const tasks = tasksAmong(nodes).filter((task) => top || !files || plannedPaths(root, task).some(touches));

  const findBase = (): Promise<string> =>
    wish.base ? namedBase(project, wish.base) : baseAt(project, beginningOf(spec, tasks));
  // The tree is hashed before any file is read, so evidence never speaks for content that nobody saw.
  const [tree, base] = await Promise.all([
    workingTree(project),
    isRepository(project) ? findBase() : undefined,
  ]);
  const everyChange = base ? await changesSince(project, base) : [];
  if (files) requireKnown(files, tree, everyChange);

  const changes = files ? everyChange.filter(({ path }) => isNamed(path)) : everyChange;
  const isPlanned = overlapping(spec.list.flatMap((node) => plannedPaths(root, node)));
  const unplanned = changes.filter(({ path }) => !isPlanned(path));
  // A task that has not begun cannot account for a change that a whole phase would be passed with.
  const isOneTask = top !== undefined && tasks.includes(top);
  const owners = [
    ...tasks,
    ...tasksAmong(spec.list).filter(({ status }) => isOneTask || status !== 'pending'),
  ];
  const isOwned = within(owners.flatMap((task) => plannedPaths(root, task)));
  const loose = changes.filter(({ path }) => !isOwned(path));

  const verifies = files
    ? []
    : spec.list.filter((node) => isFidelityNode(node) && targetOf(spec, node) === top);
  return { spec, top, nodes, tasks, files, verifies, tree, base, changes, unplanned, loose };
}

/** The nodes besides `tasks` whose words bind them: those above them, and those that verify the scope. */
export function contextOf({ spec, top, verifies }: Scope, tasks: SpecNode[]): SpecNode[] {
  const above = [...(top ? [top] : []), ...tasks].flatMap(({ id }) => spec.readiness.lineage(id).reverse());
  const own = new Set([spec.root, ...tasks]);
  return [...new Set([...above, ...verifies])].filter((node) => !own.has(node));
}
