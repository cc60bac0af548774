import { type Fields, type Folder, fieldsOf } from './format.ts';
import { rereadNodes, type SpecNode, shapeFields, withAncestors } from './nodes.ts';
import { Spec } from './spec.ts';

/**
 * A spec being changed. What a change does not touch stays the same object, which is how a save knows to
 * leave those lines alone. A field set to undefined is removed. Reading `nodes` after a change takes
 * time for every node, so a loop should look its nodes up first.
 */
export class Draft extends Spec {
  private hierarchy?: Record<string, Fields>;
  private readonly touched = new Set<string>();
  /** The nodes as last read, and which have changed since. Unset once the tree has changed its shape. */
  private lastRead?: { nodes: ReadonlyMap<string, SpecNode>; changed: Set<string> };

  /** `now` is the time of the change, in ISO form. `mask` makes a note or an output fit to be committed. */
  constructor(
    readonly original: Spec,
    readonly now: string,
    readonly mask = (text: string): string => text,
  ) {
    super(original.id, original.folder, original.document, original.views);
    this.lastRead = { nodes: original.nodes, changed: new Set() };
  }

  get isChanged(): boolean {
    return this.document !== this.original.document;
  }

  /** The version that this draft has become. */
  finished(folder: Folder): Spec {
    return new Spec(this.id, folder, this.document, { nodes: this.nodes });
  }

  setTop(fields: Fields): void {
    this.document = { ...this.document, ...fields };
  }

  setSpecMetadata(fields: Fields): void {
    this.setTop({ metadata: { ...this.metadata, ...fields } });
  }

  stored(id: string): Fields {
    return this.document.hierarchy[id] ?? {};
  }

  /** Changes a node's fields, or adds the node. */
  set(id: string, fields: Fields, metadata?: Fields): void {
    const node = { ...this.stored(id), ...fields };
    if (metadata) node.metadata = { ...fieldsOf(node.metadata), ...metadata };

    this.ownHierarchy()[id] = node;
    this.touched.add(id);
    this.lastRead?.changed.add(id);
    if (shapeFields.some((key) => key in fields)) this.lastRead = undefined;
  }

  remove(id: string): void {
    delete this.ownHierarchy()[id];
    this.lastRead = undefined;
  }

  /** Brings what the file derives into line: above the nodes that changed, or for `everywhere`. */
  rollUp({ everywhere = false } = {}): void {
    if (this.touched.size === 0 && !everywhere) return;

    const { nodes, status, progress, currentPhase } = this;
    for (const id of withAncestors(nodes, everywhere ? nodes.keys() : this.touched)) {
      const node = nodes.get(id);
      if (node) this.storeDerived(node);
    }
    this.touched.clear();

    const derived = {
      status,
      progress_percentage: progress.percentage,
      current_phase: currentPhase?.id ?? null,
    };
    const isOldLayout = !('progress_percentage' in this.document) && 'progress_percentage' in this.metadata;
    const holder = isOldLayout ? this.metadata : this.document;
    const changed = Object.entries(derived).filter(([key, value]) => key in holder && holder[key] !== value);

    if (changed.length === 0) return;
    if (isOldLayout) this.setSpecMetadata(Object.fromEntries(changed));
    else this.setTop(Object.fromEntries(changed));
  }

  protected override read(): ReadonlyMap<string, SpecNode> {
    const { document, lastRead } = this;
    const nodes = lastRead ? rereadNodes(document, lastRead.nodes, lastRead.changed) : super.read();

    this.lastRead = { nodes, changed: new Set() };
    return nodes;
  }

  private storeDerived({ id, type, children, status, total, completed, stored }: SpecNode): void {
    if (stored.total_tasks !== total || stored.completed_tasks !== completed) {
      this.set(id, { total_tasks: total, completed_tasks: completed });
    }
    if (children.length === 0 || stored.status === status) return;

    const needs_journaling = type === 'phase' || type === 'group' || undefined;
    if (status === 'completed') this.set(id, { status }, { completed_at: this.now, needs_journaling });
    else this.set(id, { status }, stored.status === 'completed' ? { completed_at: undefined } : undefined);
  }

  private ownHierarchy(): Record<string, Fields> {
    if (!this.hierarchy) {
      this.hierarchy = { ...this.document.hierarchy };
      this.setTop({ hierarchy: this.hierarchy });
    }
    this.views = {};
    return this.hierarchy;
  }
}
