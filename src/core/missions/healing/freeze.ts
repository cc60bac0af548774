import { join, relative } from 'node:path';
import { followLinks, isInside, readText } from '../../../platform/files.ts';
import { listSome } from '../../../platform/nearest.ts';
import type { TestCounts } from '../../diagnostics/digest.ts';
import type { Justfile } from '../../recipes/justfile.ts';
import type { CheckResult } from '../events.ts';
import { offLimits } from '../workspace/off-limits.ts';
import { filesBehind, isCheckFile } from './check-files.ts';

function testsRun(tests: TestCounts | undefined): number {
  return tests ? tests.passed + tests.failed + (tests.packages_passed ?? 0) : 0;
}

/** What judges a repair, as it was before the first. */
export class Freeze {
  /** The frozen files that exist. New files of the same kinds are refused too. */
  readonly files: Set<string>;

  private readonly inlineTests = new Map<string, string>();
  private readonly counts = new Map<string, number>();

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
      this.inlineTests.set(path, this.testsIn(path));
  }

  covers(path: string): boolean {
    return this.files.has(path) || isCheckFile(path);
  }

  /** Why a patch to these files may not be tried, if so. */
  objectionTo(changed: string[]): string | undefined {
    const touchesTests = (path: string): boolean =>
      path.endsWith('.rs') && this.testsIn(path) !== (this.inlineTests.get(path) ?? '');
    const touched = changed.filter((path) => this.covers(path) || touchesTests(path));

    if (touched.length > 0) return `it touches what is frozen: ${listSome(touched, 5)}`;
    return changed.map(offLimits).find(Boolean);
  }

  /** From now on, each check must run at least as many tests as it did here. */
  holdTo(results: CheckResult[]): void {
    for (const { name, tests } of results)
      this.counts.set(name, Math.max(testsRun(tests), this.counts.get(name) ?? 0));
  }

  /** Why the patch that gave these results is refused, if so. */
  shortfallIn(results: CheckResult[]): string | undefined {
    const lower = results.find(({ name, tests }) => testsRun(tests) < (this.counts.get(name) ?? 0));
    return (
      lower &&
      `it lowers the test count of \`${lower.name}\` from ${this.counts.get(lower.name)} to ${testsRun(lower.tests)}`
    );
  }

  /** Rust keeps unit tests at the end of the file that they test. */
  private testsIn(path: string): string {
    const text = (isInside(this.root, path) && readText(join(this.root, path))) || '';
    return text.match(/#\[(?:cfg\(test\)|(?:\w+::)*test)\].*/s)?.[0] ?? '';
  }
}
