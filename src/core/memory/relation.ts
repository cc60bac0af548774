import type { RelationChange, RelationFields, RelationKey } from './change.ts';
import { type Replay, Timeline } from './timeline.ts';

export interface Relation extends RelationKey, RelationFields {
  strength: number;
  confidence: number;
}

export const relationDefaults = { strength: 0.9, confidence: 0.95 };

export function keyOf({ from, to, relationType }: RelationKey): RelationKey {
  return { from, to, relationType };
}

/** A key as one string. The lengths keep it unambiguous, whatever the names contain. */
export function keyText({ from, to, relationType }: RelationKey): string {
  return `${from.length} ${to.length} ${from}${to}${relationType}`;
}

/** `relation` with those of `fields` that are given. */
function withFields(relation: Relation, fields: RelationFields): Relation {
  const {
    strength = relation.strength,
    confidence = relation.confidence,
    metadata = relation.metadata,
  } = fields;
  const { from, to, relationType } = relation;
  return { from, to, relationType, strength, confidence, metadata };
}

export function newRelation(given: RelationKey & RelationFields): Relation {
  const { from, to, relationType, metadata } = given;
  const { strength = relationDefaults.strength, confidence = relationDefaults.confidence } = given;
  return { from, to, relationType, strength, confidence, metadata };
}

export function wouldChange(relation: Relation, fields: RelationFields): boolean {
  return JSON.stringify(withFields(relation, fields)) !== JSON.stringify(relation);
}

type Setting = Exclude<RelationChange, { op: 'unrelate' }>;

/** Each field has the value that a live call set last, so two branches that set different fields both count. */
class RelationReplay implements Replay<RelationChange, Relation> {
  readonly live = new Map<string, Setting>();
  /** With what deleted calls set, too. An update that outlives the creation takes its other fields from here. */
  private lastSet: Relation;

  constructor(private readonly key: RelationKey) {
    this.lastSet = newRelation(keyOf(key));
  }

  apply(change: RelationChange): boolean {
    if (change.op === 'update') {
      // An update that repeats the values confirms them: it is a version, and restarts their decay.
      const isNew = !this.live.has(change.id);
      this.set(change);
      return isNew;
    }

    const before = JSON.stringify(this.value());
    if (change.op === 'unrelate') for (const id of change.seen) this.live.delete(id);
    else this.set(change);
    return JSON.stringify(this.value()) !== before;
  }

  value(): Relation {
    const settings = [...this.live.values()];
    const hasCreation = settings.some(({ op }) => op === 'relate');
    return settings.reduce(withFields, hasCreation ? newRelation(keyOf(this.key)) : this.lastSet);
  }

  private set(change: Setting): void {
    const startsAgain = change.op === 'relate' && this.live.size === 0;
    this.lastSet = startsAgain ? newRelation(change) : withFields(this.lastSet, change);
    this.live.set(change.id, change);
  }
}

export class RelationTimeline extends Timeline<RelationChange, Relation> {
  constructor(readonly key: RelationKey) {
    super();
  }

  /** Most have a single change, and a page may show hundreds. */
  override after(changeCount: number): Relation | undefined {
    const first = this.changes[0];
    return changeCount === 1 && first?.op === 'relate' ? newRelation(first) : super.after(changeCount);
  }

  protected start(): RelationReplay {
    return new RelationReplay(this.key);
  }
}
