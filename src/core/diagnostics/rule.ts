import type { Findings } from './findings.ts';

/** The named groups of a pattern. */
export type Fields = Record<string, string | undefined>;

/** One message of a tool, which may take many lines. */
export interface Entry {
  first: string;
  fields: Fields;
  /** The lines after the first. A very long body loses its middle. */
  body: string[];
  /** The last few lines before it that were not blank and that no rule took, oldest first. */
  before: string[];
}

/** One kind of message. A format is a list of these. */
export interface Rule {
  /** Matches the first line. It begins with `^`, and has no flags and no back-references. */
  start: RegExp;
  /** Something short that the first line must hold. For speed, a start that opens with any text needs one. */
  cue?: RegExp;
  /** The entry's fields are left for later rules, as the note of this name. */
  leaves?: string;
  /** The note of this name is removed, once the entry has been read. */
  clears?: string;
  /** The rule applies only while there is a note of this name. */
  within?: string;
  /** Whether a line continues the entry. */
  body?: RegExp | ((line: string, entry: Entry) => boolean);
  /** Whether the line that ended the entry opens another of its kind, which no pattern could tell alone. */
  again?: (line: string) => boolean;
  /**
   * Answers `declined` when the entry turns out to be ordinary lines. Absent for lines that say nothing of
   * their own, such as a build tool's report that a step failed.
   */
  read?: (entry: Entry, findings: Findings) => unknown;
}

/** For a rule whose groups are the whole finding. */
export function addAsPrinted({ fields }: Entry, findings: Findings): void {
  findings.add(fields);
}

/** Builds a pattern from raw text and other patterns. */
export function pattern(text: TemplateStringsArray, ...parts: RegExp[]): RegExp {
  return new RegExp(String.raw(text, ...parts.map(({ source }) => source)));
}

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp([...new Set(patterns.map(({ source }) => source))].join('|'));
}

/** A path with an extension. It may hold spaces, but no colon. */
export const file = /(?<file>[^\s:][^:]*\.[A-Za-z][\w+]{0,9})/;
export const position = /:(?<line>\d+)(?::(?<column>\d+))?/;

/** The cue of a start that opens with a path and a position. */
export const afterPosition = /:\d+: /;

/** The fields of each line that matches. */
export function allIn(lines: string[], wanted: RegExp): Fields[] {
  const found: Fields[] = [];
  for (const line of lines) {
    const fields = wanted.exec(line)?.groups;
    if (fields) found.push(fields);
  }
  return found;
}

export function firstIn(lines: string[], wanted: RegExp): Fields {
  for (const line of lines) {
    const fields = wanted.exec(line)?.groups;
    if (fields) return fields;
  }
  return {};
}

/** The lines before the first that matches. */
export function upTo(lines: string[], end: RegExp): string[] {
  const index = lines.findIndex((line) => end.test(line));
  return index === -1 ? lines : lines.slice(0, index);
}
