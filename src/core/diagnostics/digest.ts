/* What a job's output came to. It is stored in the job's record, so fields may be added but never changed. */

export interface Place {
  /** Relative to the project, when the file is in it. */
  file?: string;
  line?: number;
  column?: number;
}

/** An error, a warning or a failed test. */
export interface Diagnostic extends Place {
  severity: 'error' | 'warning';
  code?: string;
  /** Of a test, the assertion that failed. */
  message: string;
  /** The name of the test that failed. */
  test?: string;
  /** A few more lines: the source, a hint, or the values that differ. */
  detail?: string;
  /** Other lines of the file that have the same message. */
  also_at?: number[];
  /** It probably follows from an earlier error. */
  cascade?: true;
  /** The previous run did not have it. */
  is_new?: true;
  /** Equal for the same error, or the same test, in another run, wherever its lines have moved. */
  signature: string;
}

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
  /** Go packages that passed. Without `-v`, Go does not count their tests. */
  packages_passed?: number;
}

export interface Changes {
  /** The previous run of the same command. */
  since: string;
  /** A count is absent when the two runs cannot tell. */
  new?: number;
  fixed?: number;
  /** The first few of those fixed, a line each. */
  fixed_examples?: string[];
}

export interface Digest {
  /** Causes first, the first real one leading; then cascades; then warnings. */
  diagnostics: Diagnostic[];
  /** What was found but is not in `diagnostics`. */
  dropped: { repeats: number; errors: number; warnings: number };
  /** Absent when no test runner was recognised. */
  tests?: TestCounts;
  /** Paths and patterns for which a runner found no file, and carried on. */
  unmatched?: string[];
  /** The lines around likely errors, when no error was recognised or the job may have survived it. */
  excerpts?: string[];
  /** The last lines, when they hint at another failure after every one that was recognised. */
  ending?: string;
  /** Of a job whose cause is known well enough: equal for two jobs that failed the same way. */
  signature?: string;
  changes?: Changes;
}

/** The errors and failed tests that are not cascades. */
export function causesOf(digest: Digest | undefined): Diagnostic[] {
  return digest?.diagnostics.filter(({ severity, cascade }) => severity === 'error' && !cascade) ?? [];
}

/** `file:line: message`, with the test's name and the code where there are any. */
export function headline({ file, line, test, message, code }: Omit<Diagnostic, 'signature'>): string {
  const place = file && line ? `${file}:${line}` : file;
  return [place, test !== file && test, message].filter(Boolean).join(': ') + (code ? ` [${code}]` : '');
}

/** Whether a test runner reported, and ran nothing. A skipped test did not run. */
export function ranNoTests(tests: TestCounts | undefined): boolean {
  if (!tests || tests.passed + tests.failed > 0) return false;
  return tests.skipped > 0 || !tests.packages_passed;
}
