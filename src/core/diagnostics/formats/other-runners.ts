import { countAsPrinted } from '../counts.ts';
import type { Rule } from '../rule.ts';

/**
 * Only the counts of cargo-nextest and GoogleTest. Without them, a recipe that ran one of these beside
 * an empty suite, as `cargo test --doc` often is, would seem to have run no tests.
 */
export const otherRunners: Rule[] = [
  /^ +Summary \[ *[\d.]+s\] [\d/]+ tests? run: (?<summary>.+)/,
  /^\[ {2}(?<outcome>PASSED|FAILED|SKIPPED) +\] (?<count>\d+) tests?[.,]/,
].map((start) => ({ start, read: countAsPrinted }));
