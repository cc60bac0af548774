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
  /** The tool has lost its way in this file, so its later errors there are cascades. */
  derails?: boolean;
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
  otherLines: Set<string>;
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

  private readonly derailed = new Set<string | undefined>();

  constructor(private readonly root: string) {}

  add(printed: Finding): void {
    const frame = printed.frames?.find(({ file }) => this.isOwn(file));
    const finding = frame
      ? { ...printed, file: frame.file, line: frame.line, column: frame.column }
      : printed;
    const { file, line, test, message, global, severity } = finding;
    const kind = severity === 'warning' ? 'warnings' : 'errors';
    if (kind === 'errors') this.errorsSeen++;

    const folder = this.folders.at(-1);
    const source = file && !isAbsolute(file) ? `${folder}\n${file}` : file;
    const key = global ? `${message}` : `${source}\n${test}\n${message}`;
    const first = this[kind].get(key);

    if (first) {
      this.dropped.repeats++;
      if (line && first.file === file && first.otherLines.size < 10) first.otherLines.add(line);
    } else if (this[kind].size >= mostKept[kind]) {
      this.dropped[kind]++;
    } else {
      const cascade = finding.cascade || (kind === 'errors' && !test && this.derailed.has(source));
      this[kind].set(key, { ...finding, cascade, folder, otherLines: new Set() });
      if (finding.derails && source && kind === 'errors') this.derailed.add(source);
    }
  }

  /** Adds to the counts. With none, it notes that a runner reported. */
  count(counts: Partial<TestCounts> = {}): void {
    this.tests ??= { passed: 0, failed: 0, skipped: 0 };
    for (const key of Object.keys(counts) as (keyof TestCounts)[]) {
      this.tests[key] = (this.tests[key] ?? 0) + (counts[key] ?? 0);
    }
  }

  private isOwn(file: string | undefined): boolean {
    if (!file || foreignFile.test(file)) return false;

    const path = decodePath(file);
    return !isAbsolute(path) || path.startsWith(`${this.root}/`);
  }
}

/** The path of a `file:` URL, as stack traces of ES modules have them. Any other text is returned as it is. */
export function decodePath(file: string): string {
  return file.startsWith('file://') ? percentDecoded(file.slice('file://'.length).replace(/\?.*/, '')) : file;
}
