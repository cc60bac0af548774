import { isRecord } from '../../../platform/schema.ts';
import { plainText } from '../../../platform/text.ts';
import { Draft } from '../draft.ts';
import type { Fields, SpecDocument } from '../format.ts';
import { Spec } from '../spec.ts';
import { eachSide, mergeValues, type Versions } from './values.ts';

const derivedAtTop = ['status', 'progress_percentage', 'current_phase'];

function taking(target: Fields, source: Fields, keys: string[]): Fields {
  const shared = keys.filter((key) => key in target && key in source);
  return { ...target, ...Object.fromEntries(shared.map((key) => [key, source[key]])) };
}

/** The document with our derived values in place of its own, so that they cannot conflict. */
function withOurDerived(document: SpecDocument, versions: Versions<SpecDocument>): SpecDocument {
  const { base, ours, theirs } = versions;

  const nodes = Object.entries(document.hierarchy).map(([id, node]) => {
    const [before, mine, other] = [base, ours, theirs].map(({ hierarchy }) => hierarchy[id]);
    if (!mine || !other) return [id, node];

    const isParent = Array.isArray(mine.children) && mine.children.length > 0;
    const counted = taking(node, mine, ['total_tasks', 'completed_tasks']);
    if (!isParent || mine.status === before?.status || other.status === before?.status) return [id, counted];

    // Of a parent's statuses, only `blocked` is somebody's decision.
    return [id, taking(counted, other.status === 'blocked' ? other : mine, ['status'])];
  });

  const { metadata } = document;
  return {
    ...taking(document, ours, derivedAtTop),
    metadata:
      isRecord(metadata) && isRecord(ours.metadata)
        ? taking(metadata, ours.metadata, derivedAtTop)
        : metadata,
    hierarchy: Object.fromEntries(nodes),
  };
}

/** Only what follows the first `settled` entries is sorted, so that old lines stay where they are. */
function inTimeOrder(journal: readonly unknown[], settled: number): unknown[] {
  const timeOf = (entry: unknown): number => (isRecord(entry) && Date.parse(plainText(entry.timestamp))) || 0;
  return [...journal.slice(0, settled), ...journal.slice(settled).sort((a, b) => timeOf(a) - timeOf(b))];
}

/** Both sides' changes, with `winner`'s value wherever they conflict. Counts and roll-ups are made afresh. */
export function mergeDocuments(
  versions: Versions<SpecDocument>,
  winner: keyof Versions,
): { document: SpecDocument; conflicts: number } {
  const levelled = eachSide((side) => withOurDerived(versions[side], versions));
  let conflicts = 0;

  const merged = mergeValues(levelled, (rivals) => {
    conflicts++;
    return rivals[winner];
  }) as SpecDocument;

  const journal = merged.journal && inTimeOrder(merged.journal, versions.base.journal?.length ?? 0);
  const draft = new Draft(new Spec('', 'active', { ...merged, journal }), plainText(merged.last_updated));
  draft.rollUp({ everywhere: true });
  return { document: draft.document, conflicts };
}
