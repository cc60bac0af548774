import { FoundryError } from '../../platform/errors.ts';
import { suggest } from '../../platform/nearest.ts';
import { counted, quoted } from '../../platform/text.ts';
import { type Fields, type Folder, fieldsOf, type SpecDocument, type Status, textOf } from './format.ts';
import { idsOf, readNodes, rereadNodes, type SpecNode, shapeFields } from './nodes.ts';
import { Readiness } from './readiness.ts';

export interface Progress {
  completed_tasks: number;
  total_tasks: number;
  percentage: number;
}

/** What has been worked out from one version of a hierarchy. */
interface Views {
  nodes?: ReadonlyMap<string, SpecNode>;
  list?: SpecNode[];
  readiness?: Readiness<SpecNode>;
  ready?: readonly SpecNode[];
}

export function progressOf(nodes: SpecNode[]): Progress {
  const completed_tasks = nodes.reduce((sum, node) => sum + node.completed, 0);
  const total_tasks = nodes.reduce((sum, node) => sum + node.total, 0);
  return {
    completed_tasks,
    total_tasks,
    percentage: Math.floor((100 * completed_tasks) / (total_tasks || 1)),
  };
}

/** The progress of `nodes` in words. Verify nodes count, so it says how many of the whole they are. */
export function describeProgress(nodes: readonly SpecNode[]): string {
  const leaves = nodes.filter(({ children, total }) => children.length === 0 && total > 0);
  const verifies = leaves.filter(({ type }) => type === 'verify');
  const tasks = leaves.filter(({ type }) => type !== 'verify');

  const share = (part: SpecNode[], noun: string): string =>
    `${progressOf(part).completed_tasks} of ${counted(part.length, noun)}`;
  return `${share(leaves, 'step')} completed (${share(tasks, 'task')}, ${share(verifies, 'verify node')})`;
}

/** One version of a spec. `id` is its file's name. Its document is shared, so only a draft may change it. */
export class Spec {
  constructor(
    readonly id: string,
    public folder: Folder,
    public document: SpecDocument,
    public views: Views = {},
  ) {}

  get nodes(): ReadonlyMap<string, SpecNode> {
    this.views.nodes ??= this.read();
    return this.views.nodes;
  }

  /** Every node, in the plan's order. */
  get list(): readonly SpecNode[] {
    this.views.list ??= [...this.nodes.values()];
    return this.views.list;
  }

  get readiness(): Readiness<SpecNode> {
    this.views.readiness ??= new Readiness(this.list, this.nodes);
    return this.views.readiness;
  }

  get metadata(): Fields {
    return fieldsOf(this.document.metadata);
  }

  get root(): SpecNode | undefined {
    return this.list[0]?.type === 'spec' ? this.list[0] : undefined;
  }

  get title(): string {
    return textOf(this.document.title) ?? textOf(this.metadata.title) ?? this.root?.title ?? this.id;
  }

  get mission(): string | undefined {
    return textOf(this.metadata.mission) ?? textOf(this.metadata.description);
  }

  get phases(): SpecNode[] {
    return this.list.filter(({ type }) => type === 'phase');
  }

  get currentPhase(): SpecNode | undefined {
    const { phases } = this;
    return (
      phases.find(({ status }) => status === 'in_progress') ??
      phases.find(({ status }) => status === 'pending')
    );
  }

  get progress(): Progress {
    return progressOf(this.list.filter(({ parent }) => parent === undefined));
  }

  get isComplete(): boolean {
    return this.progress.total_tasks > 0 && this.list.every(({ status }) => status === 'completed');
  }

  get status(): Status {
    if (this.list.some(({ status }) => status === 'blocked')) return 'blocked';
    if (this.isComplete) return 'completed';
    return this.list.every(({ status }) => status === 'pending') ? 'pending' : 'in_progress';
  }

  node(id: string): SpecNode {
    const node = this.nodes.get(id);
    if (node) return node;

    const code = id.startsWith('phase') ? 'PHASE_NOT_FOUND' : 'TASK_NOT_FOUND';
    throw new FoundryError(
      code,
      `${this.id} has no ${quoted(id)}.`,
      suggest(id, idsOf(this.list.filter((other) => other !== this.root))),
    );
  }

  phaseOf(id: string): SpecNode | undefined {
    return this.readiness.lineage(id).find(({ type }) => type === 'phase');
  }

  /** A later version. `changed` names the nodes that differ, if none has come or gone. */
  revised(document: SpecDocument, changed?: string[]): Spec {
    const old = this.views.nodes;
    const keepsPlace = (id: string): boolean =>
      shapeFields.every((key) => document.hierarchy[id]?.[key] === this.document.hierarchy[id]?.[key]);

    const nodes = old && changed?.every(keepsPlace) ? rereadNodes(document, old, changed) : undefined;
    return new Spec(this.id, this.folder, document, { nodes });
  }

  protected read(): ReadonlyMap<string, SpecNode> {
    return readNodes(this.document);
  }
}
