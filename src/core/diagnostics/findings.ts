import { isAbsolute } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import type { Digest, TestCounts } from './digest.ts';
import type { Fields } from './rule.ts';

/** A diagnostic as its tool printed it. */
export interface Finding {
  file?: string;
  line?: string;
  column?: string;
  /** Anything but `warning` is an error. */
  severity?: string;
  code?: string;
  message?: string;
  test?: string;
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
const foreignFile = /(?:^|\/)(?:node_modules|site-packages|dist-packages)\/|^(?:node:|<)/;

/** What the rules have found in one job's output, without repeats and within fixed memory. */
export class Findings {
  readonly errors = new Map<string, Kept>();
  readonly warnings = new Map<string, Kept>();
  readonly dropped: Digest['dropped'] = { repeats: 0, errors: 0, warnings: 0 };
  /** For a rule to leave lines for a later one. */
  readonly notes = new Map<string, string[]>();
  /** The folders that build tools have entered and not left. */
  folders: string[] = [];
  tests?: TestCounts;
  /** A linter said that it failed because of its warnings. */
  warningsFail = false;
  /** How many errors have been seen, repeats included. */
  errorsSeen = 0;

  private readonly derailed = new Set<string>();

  constructor(private readonly root: string) {}

  add(finding: Finding, isRestated?: true): void {
    const { frames, test, message, global, severity, derails } = finding;
    const { file, line, column } = this.ownFrame(frames) ?? finding;
    const kind = severity === 'warning' ? 'warnings' : 'errors';
    if (kind === 'errors') this.errorsSeen++;

    const folder = this.folders.at(-1);
    const source = file && !isAbsolute(file) ? `${folder}/${file}` : `${file}`;
    const key = global ? `${message}` : `${source}\n${test}\n${message}`;
    const first = this[kind].get(key);

    if (first) {
      this.dropped.repeats++;
      if (line && first.file === file && first.otherLines.size < 10) first.otherLines.add(Number(line));
    } else if (!this.turnsAway(kind)) {
      const scopes = { file: source, line: `${source}:${line}` };
      const canFollow = kind === 'errors' && file !== undefined && !test;
      const follows = canFollow && (this.derailed.has(scopes.file) || this.derailed.has(scopes.line));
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
      this[kind].set(key, { ...kept, cascade: kept.cascade || follows, otherLines: new Set() });
    }
  }

  /** Whether there is no room for one more, which is then counted as dropped. */
  turnsAway(kind: keyof typeof mostKept): boolean {
    const isFull = this[kind].size >= mostKept[kind];
    if (isFull) this.dropped[kind]++;
    return isFull;
  }

  /** A failed test from a runner's closing list. If it was reported before, this can only add its place. */
  restate(finding: Finding): void {
    const earlier = [...this.errors.values()].find(
      ({ test, isRestated }) => test === finding.test && !isRestated,
    );
    if (earlier && !earlier.file) Object.assign(earlier, { file: finding.file, line: finding.line });
    if (!earlier && this.dropped.errors === 0) this.add(finding, true);
    else this.errorsSeen++;
  }

  /** Adds to the counts. With none, it notes that a runner reported. */
  count(counts: Partial<TestCounts> = {}): void {
    this.tests ??= { passed: 0, failed: 0, skipped: 0 };
    for (const key of Object.keys(counts) as (keyof TestCounts)[]) {
      this.tests[key] = (this.tests[key] ?? 0) + (counts[key] ?? 0);
    }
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
