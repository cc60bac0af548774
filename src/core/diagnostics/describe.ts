import { groupBy } from '../../platform/collections.ts';
import { clip, counted, listSome } from '../../platform/text.ts';
import { type Changes, causesOf, type Diagnostic, type Digest, headline, type TestCounts } from './digest.ts';

const mostShown = 10;
const mostDetailed = 3;

export function describeTests({ passed, failed, skipped, packages_passed }: TestCounts): string {
  const parts = [
    failed > 0 && `${failed} failed`,
    (passed > 0 || !packages_passed) && `${passed} passed`,
    skipped > 0 && `${skipped} skipped`,
    passed === 0 && packages_passed && `${counted(packages_passed, 'package')} passed`,
  ];
  return parts.filter(Boolean).join(', ');
}

export function describeChanges(changes: Changes): string {
  const counts = (['new', 'fixed'] as const).flatMap((key) =>
    changes[key] === undefined ? [] : `${changes[key]} ${key}`,
  );
  const examples = (changes.fixed_examples ?? []).map((example) => `\n  fixed: ${example}`);
  return `Since ${changes.since}: ${counts.join(', ')}.${examples.join('')}`;
}

/** A diagnostic to show, and the other tests that failed at the same place with the same message. */
type Group = [Diagnostic, ...Diagnostic[]];

function describeGroup([diagnostic, ...alike]: Group, isDetailed: boolean): string {
  const { severity, also_at, is_new, detail } = diagnostic;
  const others = alike.map(({ test = '' }) => clip(test, 60));
  const remarks = [
    severity === 'warning' && severity,
    also_at && `also at ${also_at.join(', ')}`,
    others.length > 0 && `also fails ${listSome(others, 2)}`,
    is_new && 'new',
  ];
  const line = headline(diagnostic) + remarks.map((remark) => (remark ? ` (${remark})` : '')).join('');
  return isDetailed && detail ? `${line}\n${detail.replace(/^/gm, '  ')}` : line;
}

function describeLeftOut(digest: Digest, shown: Diagnostic[]): string | undefined {
  const hidden = digest.diagnostics.filter((each) => !shown.includes(each));
  const warnings = hidden.filter(({ severity }) => severity === 'warning').length;
  const cascades = hidden.filter(({ cascade }) => cascade).length;

  const counts = Object.entries({
    'more error': hidden.length - warnings - cascades + digest.dropped.errors,
    repeat: digest.dropped.repeats,
    'follow-on error': cascades,
    warning: warnings + digest.dropped.warnings,
  });
  const parts = counts.filter(([, count]) => count > 0).map(([noun, count]) => counted(count, noun));
  return parts.length > 0 ? `Left out: ${parts.join(', ')}.` : undefined;
}

/** The first cause, then the new ones, then the rest. With no cause and no likely error, a few warnings. */
function worthShowing(digest: Digest): Group[] {
  const [first, ...rest] = causesOf(digest);
  if (!first)
    return digest.excerpts?.length ? [] : digest.diagnostics.slice(0, mostDetailed).map((each) => [each]);

  const ordered = [first, ...rest.sort((a, b) => Number(!a.is_new) - Number(!b.is_new))];
  const groups = groupBy(ordered, (each) =>
    each.test && each.line ? `${each.file}:${each.line}:${each.message}` : each,
  );
  return [...groups.values()].slice(0, mostShown) as Group[];
}

/** The digest of a failure as text of at most `room` characters. It leads with the first cause, if any. */
export function describeDigest(digest: Digest, room: number, { withEnding = true } = {}): string {
  const { tests, changes, ending, excerpts = [] } = digest;
  const candidates = worthShowing(digest);

  const compose = (count: number, detailed: number, isBrief = false): string => {
    const shown = candidates.slice(0, count);
    const parts = [
      ...shown.map((each, index) => describeGroup(each, index < detailed)),
      excerpts.length > 0 && `Likely errors:\n${excerpts.slice(0, count).join('\n…\n')}`,
      describeLeftOut(digest, shown.flat()),
      tests && `Tests: ${describeTests(tests)}.`,
      changes && describeChanges(isBrief ? { ...changes, fixed_examples: [] } : changes),
      ending && withEnding && !isBrief && `The output ends:\n${ending}`,
    ];
    return parts.filter(Boolean).join('\n');
  };

  for (let count = mostShown; count > 0; count--) {
    const text = compose(count, count > mostDetailed ? mostDetailed : 1);
    if (text.length <= room) return text;
  }
  const brief = compose(1, 1, true);
  return brief.length <= room ? brief : clip(compose(1, 0, true), room);
}
