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

/** Each field has the value that was set last, so two branches that set different fields both count. */
class RelationReplay implements Replay<RelationChange, Relation> {
  readonly live = new Set<string>();
  private relation: Relation;

  constructor(key: RelationKey) {
    this.relation = newRelation(keyOf(key));
  }

  apply(change: RelationChange): boolean {
    if (change.op === 'unrelate') {
      for (const id of change.seen) this.live.delete(id);
      return false;
    }

    const isNew = change.op === 'relate' && this.live.size === 0;
    const differs = change.op === 'update' ? !this.live.has(change.id) : wouldChange(this.relation, change);
    this.relation = isNew ? newRelation(change) : withFields(this.relation, change);
    this.live.add(change.id);

    // An update that repeats the values confirms them: it is a version, and restarts their decay.
    return differs;
  }

  value(): Relation {
    return this.relation;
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
