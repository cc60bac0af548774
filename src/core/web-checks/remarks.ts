import { clip } from '../../platform/text.ts';

const mostLines = 10;
const longestLine = 500;

function keep(lines: Set<string>, line: string): void {
  // A copy, since a slice would keep the whole of a long message in memory.
  if (lines.size < mostLines) lines.add(structuredClone(clip(line, longestLine)));
}

/** What one check meets on its way. A page may make any number of errors, so only the first few are kept. */
export class Remarks {
  readonly errors = new Set<string>();
  /** What could not be checked, such as a script on another host. */
  readonly notes = new Set<string>();

  constructor(private readonly allowed: readonly string[] = []) {}

  error(text: string): void {
    if (!this.allowed.some((part) => part !== '' && text.includes(part))) keep(this.errors, text);
  }

  note(text: string): void {
    keep(this.notes, text);
  }
}
