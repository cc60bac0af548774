import { join, relative } from 'node:path';
import { followLinks, isInside, readText } from '../../../platform/files.ts';
import { listSome } from '../../../platform/text.ts';
import type { Justfile } from '../../recipes/justfile.ts';
import type { CheckResult } from '../events.ts';
import { offLimits } from '../workspace/off-limits.ts';
import { filesBehind, inlineTests, isCheckFile } from './check-files.ts';

function testsRun({ tests }: CheckResult): number {
  return tests ? tests.passed + tests.failed + (tests.packages_passed ?? 0) : 0;
}

/** Names a check that runs fewer tests than it did, if there is one. */
export function shortfall(before: CheckResult[], after: CheckResult[]): string | undefined {
  for (const earlier of before) {
    const later = after.find(({ name }) => name === earlier.name);
    if (later && testsRun(later) < testsRun(earlier))
      return `lowers the test count of \`${later.name}\` from ${testsRun(earlier)} to ${testsRun(later)}`;
  }
  return undefined;
}

/** What judges a repair, as it was before the first. */
export class Freeze {
  /** The frozen files that exist. New files of the same kinds are refused too. */
  readonly files: Set<string>;

  private readonly frozenTests = new Map<string, string>();

  constructor(
    private readonly root: string,
    tracked: string[],
    justfile: Justfile,
    recipes: string[],
  ) {
    const named = [...tracked.filter(isCheckFile), ...filesBehind(root, justfile, recipes, new Set(tracked))];
    const linked = named
      .filter((path) => isInside(root, path))
      .map((path) => relative(root, followLinks(join(root, path))));
    this.files = new Set([...named, ...linked]);

    for (const path of tracked.filter((each) => each.endsWith('.rs')))
      this.frozenTests.set(path, this.testsIn(path));
  }

  covers(path: string): boolean {
    return this.files.has(path) || isCheckFile(path);
  }

  /** Why a patch to these files may not be tried, if so. */
  objectionTo(changed: string[]): string | undefined {
    const touchesTests = (path: string): boolean =>
      path.endsWith('.rs') && this.testsIn(path) !== (this.frozenTests.get(path) ?? '');
    const touched = changed.filter((path) => this.covers(path) || touchesTests(path));

    if (touched.length > 0) return `it touches what is frozen: ${listSome(touched, 5)}`;
    return changed.map(offLimits).find(Boolean);
  }

  testsIn(path: string): string {
    return inlineTests((isInside(this.root, path) && readText(join(this.root, path))) || '');
  }
}
