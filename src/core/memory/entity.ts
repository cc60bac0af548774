import type { EntityChange } from './change.ts';
import { type Replay, Timeline } from './timeline.ts';

export interface Entity {
  name: string;
  entityType: string;
  observations: string[];
}

/** An observed-remove set: an observation stands until every call that added it has been undone. */
class EntityReplay implements Replay<EntityChange, Entity> {
  /** The type that each live call gave. The oldest counts. */
  readonly live = new Map<string, string>();
  private readonly addedBy = new Map<string, string[]>();

  constructor(private readonly name: string) {}

  apply(change: EntityChange): boolean {
    const [type, count] = [this.type, this.addedBy.size];

    if (change.op === 'add') {
      this.live.set(change.id, change.entityType);
      for (const text of change.observations)
        this.addedBy.set(text, [...(this.addedBy.get(text) ?? []), change.id]);
    } else if (change.op === 'remove') {
      this.undo(change.observations, new Set(change.seen));
    } else {
      for (const id of change.seen) this.live.delete(id);
      this.undo(this.addedBy.keys(), new Set(change.seen));
    }
    return type !== this.type || count !== this.addedBy.size;
  }

  value(): Entity {
    return { name: this.name, entityType: this.type ?? '', observations: [...this.addedBy.keys()] };
  }

  private get type(): string | undefined {
    return this.live.values().next().value;
  }

  private undo(observations: Iterable<string>, seen: Set<string>): void {
    for (const text of observations) {
      const unseen = this.addedBy.get(text)?.filter((id) => !seen.has(id)) ?? [];
      if (unseen.length > 0) this.addedBy.set(text, unseen);
      else this.addedBy.delete(text);
    }
  }
}

export class EntityTimeline extends Timeline<EntityChange, Entity> {
  constructor(readonly name: string) {
    super();
  }

  /** The first search reads every entity, and most have a single change. */
  override after(changeCount: number): Entity | undefined {
    const first = this.changes[0];
    if (changeCount !== 1 || first?.op !== 'add') return super.after(changeCount);
    return { name: this.name, entityType: first.entityType, observations: first.observations };
  }

  protected start(): EntityReplay {
    return new EntityReplay(this.name);
  }
}
