import { isAbsolute } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import type { Digest, TestCounts } from './digest.ts';
import type { Fields } from './rule.ts';

/** A diagnostic as its tool printed it. */
export interface Finding {
  file?: string;
  /** Stands in for `file` if only this one is on disk. */
  orFile?: string;
  line?: string;
  column?: string;
  /** Anything but `warning` is an error. */
  severity?: string;
  code?: string;
  message?: string;
  test?: string;
  /** The program that printed it, which a runner may later name as a test. */
  program?: string;
  detail?: string[];
  /** A stack, best frame first. The first that is the project's own becomes the place. */
  frames?: Fields[];
  cascade?: boolean;
  /** The tool has lost its way in this file or line, so its later errors there are cascades. */
  derails?: 'file' | 'line' | false;
  /** The message alone says which failure it is, so it is a repeat in any other file too. */
  global?: boolean;
  /** Programs print this kind and carry on, so any other error is a likelier cause. */
  incidental?: boolean;
}

export interface Kept extends Finding {
  /** The folder that the tool said it was in. */
  folder?: string;
  /** The import path of its package, whose end is the file's folder. */
  package?: string;
  isRestated?: true;
  otherLines: Set<number>;
}

const mostKept = { errors: 200, warnings: 50 };
const mostPassedFiles = 1_000;
const mostUnmatched = 20;
const foreignFile = /(?:^|\/)(?:node_modules|site-packages|dist-packages)\/|^(?:node:|<)/;

type Kind = keyof typeof mostKept;

export function kindOf(severity: string | undefined): Kind {
  return severity === 'warning' ? 'warnings' : 'errors';
}

/** What the rules have found in one job's output, without repeats and within fixed memory. */
export class Findings {
  readonly errors = new Map<string, Kept>();
  readonly warnings = new Map<string, Kept>();
  readonly dropped: Digest['dropped'] = { repeats: 0, errors: 0, warnings: 0 };
  /** What rules leave for later ones. A Map that loses and regains keys this often fills the old heap. */
  readonly notes: Record<string, Fields | undefined> = {};
  /** What each test has printed before its result. */
  readonly testOutput = new Map<string, string[]>();
  /** The folders that build tools have entered and not left. */
  folders: string[] = [];
  tests?: TestCounts;
  /** Files that a runner counted as one passed test each, whatever they held. */
  readonly passedFiles: string[] = [];
  /** Paths and patterns for which a runner found no file, and carried on. */
  readonly unmatched: string[] = [];
  /** Tests shown with a tick since the last counts, for AVA. */
  ticks = 0;
  /** The failed results that await Automake's summary. */
  readonly automakeResults: Fields[] = [];
  /** What to add to unittest's next counts, and the tests that have failed in a subtest. */
  unittest = { ran: 0, failed: 0, subtested: new Set<string>() };
  /** A linter said that it failed because of its warnings. */
  warningsFail = false;
  /** How many errors have been seen, repeats included. */
  errorsSeen = 0;

  private readonly derailed = new Set<string>();
  /** Of the cascades and incidental errors, which give up their room to a likelier cause. */
  private readonly minorKeys: string[] = [];

  constructor(readonly root: string) {}

  add(finding: Finding, isRestated?: true): void {
    const { frames, test, message, global, severity, derails } = finding;
    const kind = kindOf(severity);
    if (this.turnsAway(kind)) return;
    if (kind === 'errors') this.errorsSeen++;

    const { file, line, column } = this.ownFrame(frames) ?? finding;
    const folder = this.folders.at(-1);
    const source = file && !isAbsolute(file) ? `${folder}/${file}` : `${file}`;
    const key = global ? `${message}` : `${source}\n${test}\n${message}`;
    const first = this[kind].get(key);

    if (first) {
      this.dropped.repeats++;
      if (line && first.file === file && first.otherLines.size < 10) first.otherLines.add(Number(line));
      return;
    }

    const scopes = { file: source, line: `${source}:${line}` };
    const canFollow = kind === 'errors' && file !== undefined && !test;
    const follows = canFollow && (this.derailed.has(scopes.file) || this.derailed.has(scopes.line));
    const cascade = finding.cascade || follows;
    const isMinor = kind === 'errors' && Boolean(cascade || finding.incidental);

    if (this[kind].size >= mostKept[kind]) {
      this.dropped[kind]++;
      if (isMinor) return;
      this.errors.delete(this.minorKeys.pop() ?? '');
    }
    if (isMinor) this.minorKeys.push(key);
    if (canFollow && derails) this.derailed.add(scopes[derails]);

    const detail = finding.detail?.slice(0, 30);
    // A copy, because a slice of a string keeps the whole chunk of output that it came from in memory.
    const kept = structuredClone({
      ...finding,
      file,
      line,
      column,
      detail,
      frames: undefined,
      folder,
      isRestated,
    });
    this[kind].set(key, { ...kept, cascade, otherLines: new Set() });
  }

  /**
   * Whether there is no room for one more, which is then counted as dropped. A rule asks before it reads a long
   * entry, to spare itself the work.
   */
  turnsAway(kind: Kind): boolean {
    const canMakeRoom = kind === 'errors' && this.minorKeys.length > 0;
    if (this[kind].size < mostKept[kind] || canMakeRoom) return false;

    this.dropped[kind]++;
    if (kind === 'errors') this.errorsSeen++;
    return true;
  }

  /** A failed test from a runner's closing list. If it was reported before, this can only add its place. */
  restate(finding: Finding): void {
    const earlier = this.failureOf(finding.test);
    if (earlier && !earlier.file) Object.assign(earlier, { file: finding.file, line: finding.line });

    // It may be one that was dropped, and so counted already.
    const mayBeCounted = this.dropped.errors > 0 && this.minorKeys.length === 0;
    if (earlier || mayBeCounted) this.errorsSeen++;
    else this.add(finding, true);
  }

  private failureOf(test: string | undefined): Kept | undefined {
    for (const each of this.errors.values()) if (each.test === test && !each.isRestated) return each;
    return undefined;
  }

  /** Adds to the counts. With none, it notes that a runner reported. */
  count({ passed = 0, failed = 0, skipped = 0, packages_passed }: Partial<TestCounts> = {}): void {
    this.ticks = 0;
    this.tests ??= { passed: 0, failed: 0, skipped: 0 };
    this.tests.passed += passed;
    this.tests.failed += failed;
    this.tests.skipped += skipped;
    if (packages_passed) this.tests.packages_passed = (this.tests.packages_passed ?? 0) + packages_passed;
  }

  notePassedFile(file: string): void {
    if (this.passedFiles.length < mostPassedFiles) this.passedFiles.push(structuredClone(file));
  }

  noteUnmatched(pattern: string): void {
    if (this.unmatched.length < mostUnmatched) this.unmatched.push(pattern.slice(0, 300));
  }

  ownFrame(frames: Fields[] | undefined): Fields | undefined {
    return frames?.find(({ file }) => this.isOwn(file));
  }

  /** Whether a printed path is the project's, and not a library's or the system's. */
  isOwn(file: string | undefined): boolean {
    if (!file || foreignFile.test(file)) return false;

    const path = decodePath(file);
    return !isAbsolute(path) || path.startsWith(`${this.root}/`);
  }
}

/** The path of a `file:` URL, as stack traces of ES modules have them. Any other text is returned as it is. */
export function decodePath(file: string): string {
  return file.startsWith('file://') ? percentDecoded(file.slice('file://'.length).replace(/\?.*/, '')) : file;
}
