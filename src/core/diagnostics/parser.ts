import { Findings } from './findings.ts';
import { ruleFor } from './match.ts';
import { type Excerpt, isSurelyError, OtherLines } from './other-lines.ts';
import type { Entry, Rule } from './rule.ts';
import { VisibleLines } from './visible-lines.ts';

/** Of a longer body, this many lines are kept from each end. */
const bodyEnds = 150;

interface OpenEntry extends Entry {
  rule: Rule;
}

/** Reads a job's output as it streams, by the rules of every format at once. */
export class OutputParser {
  readonly findings: Findings;
  readonly others = new OtherLines();

  private readonly lines = new VisibleLines((line) => this.take(line));
  private open?: OpenEntry;
  private othersAtLastError = 0;
  private othersAtLastPass = 0;

  constructor(root: string) {
    this.findings = new Findings(root);
  }

  write(bytes: Buffer): void {
    this.lines.write(bytes);
  }

  end(): void {
    this.lines.end();
    this.close();
  }

  /** The last lines that no rule took, if they came after the last error. */
  ending(most: number): string[] {
    return this.others.last(Math.min(most, this.others.count - this.othersAtLastError));
  }

  /** Where every test passed, a word such as "errors" among them is a title or a test's own output. */
  likelyErrors(): Excerpt[] {
    return this.others.likelyErrors(this.findings.tests?.failed ? 0 : this.othersAtLastPass);
  }

  /** The errors that no rule took, between the last one that a rule did and the last `ending` lines. */
  laterErrors(ending: number): Excerpt[] {
    const { count } = this.others;
    return this.likelyErrors().filter(
      ({ line, index }) => index >= this.othersAtLastError && index < count - ending && isSurelyError(line),
    );
  }

  private take(line: string): void {
    if (this.open && continues(this.open, line)) {
      if (this.open.body.push(line) > bodyEnds * 3) this.open.body.splice(bodyEnds, bodyEnds);
      return;
    }
    const last = this.open?.rule;
    this.close();

    const rule = last?.again?.(line) ? last : ruleFor(line);
    if (!rule || (rule.within && !this.findings.notes[rule.within])) {
      this.others.add(line);
      return;
    }
    if (!rule.body && !rule.read && !rule.leaves && !rule.clears) return;

    const fields = rule.start.exec(line)?.groups ?? {};
    this.open = { rule, first: line, fields, body: [], before: this.others.last() };
  }

  private close(): void {
    const entry = this.open;
    if (!entry) return;
    this.open = undefined;

    const { errorsSeen, notes, tests } = this.findings;
    const passed = tests?.passed ?? 0;
    const { read, leaves, clears } = entry.rule;
    if (read?.(entry, this.findings) === 'declined') {
      for (const line of [entry.first, ...entry.body]) this.others.add(line);
    }

    if (leaves) notes[leaves] = entry.fields;
    if (clears) notes[clears] = undefined;
    if (this.findings.errorsSeen > errorsSeen) this.othersAtLastError = this.others.count;
    if ((this.findings.tests?.passed ?? 0) > passed) this.othersAtLastPass = this.others.count;
  }
}

function continues(entry: OpenEntry, line: string): boolean {
  const { body } = entry.rule;
  return typeof body === 'function' ? body(line, entry) : body?.test(line) === true;
}
