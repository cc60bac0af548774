import { stopWords } from '../search/english.ts';
import { termsOf } from '../search/terms.ts';
import { byGravity, type Finding } from './findings.ts';

/** The worst first. */
export const votes = ['fail', 'partial', 'pass'] as const;
export type Vote = (typeof votes)[number];
export type Verdict = Vote | 'unknown';

export interface Reviewer {
  provider: string;
  verdict?: Vote;
  summary?: string;
  error?: string;
}

/** What the models made of a review. */
export interface Judgement {
  verdict: Verdict;
  reviewers: Reviewer[];
  findings: Finding[];
}

export function usualThreshold(reviewers: number): number {
  return Math.min(2, reviewers);
}

/** The worst vote that enough reviewers cast. A fail also counts towards partial, so objections add up. */
export function verdictOf(cast: Vote[], threshold: number): Verdict {
  const count = (...among: Vote[]): number => cast.filter((vote) => among.includes(vote)).length;
  const objections = count('fail', 'partial');

  if (count('fail') >= threshold) return 'fail';
  if (objections >= threshold) return 'partial';
  // A higher threshold must not let a pass survive objections that would usually have ended it.
  return count('pass') >= threshold && objections < usualThreshold(cast.length) ? 'pass' : 'unknown';
}

/** Whether it undoes an earlier pass. A split does; reviewers who only failed to answer do not. */
export function isObjection({ verdict, reviewers }: Judgement): boolean {
  if (verdict !== 'unknown') return verdict !== 'pass';
  return reviewers.some((reviewer) => reviewer.verdict && reviewer.verdict !== 'pass');
}

function wordsOf({ message }: Finding): Set<string> {
  return new Set(termsOf(message).filter((term) => !stopWords.has(term)));
}

/** Two findings wrongly merged would hide one, so the places must not differ and most words must be shared. */
function saySame(first: Finding, second: Finding): boolean {
  const differ = (key: 'task_id' | 'file'): boolean =>
    Boolean(first[key] && second[key] && first[key] !== second[key]);
  const distance = first.line && second.line ? Math.abs(first.line - second.line) : 0;
  if (differ('task_id') || differ('file') || distance > 5) return false;

  const [ours, theirs] = [wordsOf(first), wordsOf(second)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return first.message === second.message || shared / (ours.size + theirs.size - shared) > 0.5;
}

/** Joins what different reviewers said about one thing, keeping the gravest wording. */
export function mergeFindings(findings: Finding[]): Finding[] {
  const merged: Finding[] = [];

  for (const finding of findings.toSorted(byGravity)) {
    const isByOthers = ({ raised_by }: Finding): boolean =>
      !raised_by.some((name) => finding.raised_by.includes(name));
    const same = merged.find((other) => isByOthers(other) && saySame(other, finding));

    if (same) same.raised_by = [...same.raised_by, ...finding.raised_by];
    else merged.push({ ...finding });
  }
  return merged;
}
