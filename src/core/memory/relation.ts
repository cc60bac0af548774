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
export function withFields(relation: Relation, fields: RelationFields): Relation {
  const {
    strength = relation.strength,
    confidence = relation.confidence,
    metadata = relation.metadata,
  } = fields;
  return { ...keyOf(relation), strength, confidence, metadata };
}

export function wouldChange(relation: Relation, fields: RelationFields): boolean {
  return JSON.stringify(withFields(relation, fields)) !== JSON.stringify(relation);
}

/** Each field has the value that was set last, so two branches that set different fields both count. */
class RelationReplay implements Replay<RelationChange, Relation> {
  readonly live = new Set<string>();
  private relation: Relation;

  constructor(private readonly key: RelationKey) {
    this.relation = { ...keyOf(key), ...relationDefaults };
  }

  apply(change: RelationChange): boolean {
    if (change.op === 'unrelate') {
      for (const id of change.seen) this.live.delete(id);
      return false;
    }

    const isNew = change.op === 'relate' && this.live.size === 0;
    const differs = change.op === 'update' ? !this.live.has(change.id) : wouldChange(this.relation, change);
    this.relation = withFields(isNew ? { ...keyOf(this.key), ...relationDefaults } : this.relation, change);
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

  protected start(): RelationReplay {
    return new RelationReplay(this.key);
  }
}
