import { addTo } from '../../../platform/collections.ts';
import { quoted } from '../../../platform/text.ts';
import { describeCycle, findCycles } from '../cycles.ts';
import type { Draft } from '../draft.ts';
import { addLinks, linkTypes } from '../edit/links.ts';
import { linksOf } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { about, type Diagnostic } from './diagnostic.ts';

const opposite = { blocks: 'blocked_by', blocked_by: 'blocks' } as const;

/** Most lists hold an id or two, and are quicker to read than to index. */
function membership(): (ids: readonly string[], id: string) => boolean {
  const indexed = new Map<readonly string[], Set<string>>();

  return (ids, id) => {
    if (ids.length < 20) return ids.includes(id);
    if (!indexed.has(ids)) indexed.set(ids, new Set(ids));
    return indexed.get(ids)?.has(id) === true;
  };
}

export function* dependencies({ list }: Spec): Generator<Diagnostic> {
  const links = new Map(list.map(({ id, stored }) => [id, linksOf(stored)]));
  const holds = membership();

  // By the node that lacks them, so that a long list is rewritten once.
  const unmirrored = { blocked_by: new Map<string, string[]>(), blocks: new Map<string, string[]>() };
  const addOtherEnds = (draft: Draft): void => {
    for (const [id, others] of unmirrored.blocked_by) addLinks(draft, id, 'blocks', others);
    for (const [id, others] of unmirrored.blocks) addLinks(draft, id, 'blocked_by', others);
  };

  for (const cycle of findCycles(list)) {
    const { error } = about('dependency', cycle[0]);
    const message = `These wait for each other: ${describeCycle(cycle)}.`;
    yield error('CIRCULAR_DEPENDENCY', message, 'Use task remove-dependency on one link.');
  }

  for (const [id, lists] of links) {
    const { error } = about('dependency', id);

    for (const type of linkTypes) {
      for (const other of lists[type]) {
        const theirs = links.get(other);
        if (!theirs) {
          const message = `${type} names ${quoted(other)}, which does not exist.`;
          yield error('MISSING_DEPENDENCY_TARGET', message, 'Correct it, or use task remove-dependency.');
        } else if (type !== 'depends' && !holds(theirs[opposite[type]], id)) {
          const message = `${type} names ${other}, which does not mirror it.`;
          addTo(unmirrored[type], other, id);
          yield error('BIDIRECTIONAL_INCONSISTENCY', message, ['Add the other end.', addOtherEnds]);
        }
      }
    }
  }
}
