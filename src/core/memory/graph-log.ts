import { randomBytes } from 'node:crypto';
import { AppendLog, type LogReader } from '../../platform/append-log.ts';
import { isRecord } from '../../platform/schema.ts';
import { listSome } from '../../platform/text.ts';
import { requireCapacity } from './capacity.ts';
import { type Change, type Edit, formatVersion, isChange, isTime } from './change.ts';
import { Graph } from './graph.ts';

/** A write that is cut off ends inside a line, or else between lines at a multiple of this. */
const blockBytes = 4_096;

const advice = {
  damaged: 'damaged (not JSON), and skipped. Repair or remove it; the rest is in use.',
  malformed:
    'damaged (a field is missing or malformed), and skipped. Repair or remove it; the rest is in use.',
  time: 'damaged (`at` must have the form 2026-03-01T09:30:00.000Z), and skipped. Repair or remove it; the rest is in use.',
  unfinished:
    'cut off, so the other lines of its call are skipped too. If you edited it, repair it before the next write, which cancels that call.',
  missing:
    'cut off or removed, so the other lines of its call are skipped too. If you removed it, end the file with a blank line, or the next write cancels that call.',
  newer: 'from a later release of Foundry, and skipped. Upgrade to read it.',
  official:
    "in the official server's format, and skipped. Move it to another file, and give that to `memory import`.",
};

type Problem = keyof typeof advice;

function problemWith(line: unknown): Problem {
  if (!isRecord(line)) return 'malformed';
  if (typeof line.v === 'number' && line.v > formatVersion) return 'newer';
  if ('at' in line && !isTime(line.at)) return 'time';
  return line.type === 'entity' || line.type === 'relation' ? 'official' : 'malformed';
}

/** Keeps a graph equal to a log file, and writes each call to it whole or not at all. */
export class GraphLog implements LogReader {
  graph = new Graph();

  private readonly log: AppendLog;
  private skipped = new Map<Problem, number[]>();
  /** The lines so far of a call whose last line has not been read. */
  private pending: Change[] = [];
  private lastChangeLine = 0;

  constructor(readonly path: string) {
    this.log = new AppendLog(path, this);
  }

  /** A sentence for each kind of line that could not be used. */
  get problems(): string[] {
    const { tornLine } = this.log;
    const skipped = new Map(this.skipped);

    if (tornLine) {
      const problem = this.pending.length > 0 ? 'unfinished' : 'damaged';
      skipped.set(problem, [...(skipped.get(problem) ?? []), tornLine]);
    } else if (this.pending.length > 0) {
      skipped.set('missing', [this.lastChangeLine + 1]);
    }
    return [...skipped].map(
      ([problem, lines]) => `line ${listSome(lines.map(String), 5)}: ${advice[problem]}`,
    );
  }

  follow(): Graph {
    this.log.follow();

    // Otherwise the call's last line is missing because someone removed it, and the others stand.
    const cutOff = this.log.tornLine !== undefined || this.log.offset % blockBytes === 0;
    if (!cutOff) this.applyPending();
    return this.graph;
  }

  /** Writes `edits` as one call. The caller holds the lock, so an unfinished call is a dead writer's. */
  append(edits: readonly Edit[], now: number): void {
    const id = randomBytes(9).toString('base64url');
    const at = new Date(now).toISOString();
    const voids = this.pending
      .slice(-1)
      .map((unfinished) => ({ v: formatVersion, at, id: unfinished.id, op: 'void' }));

    const lines = edits.map((edit, index) => {
      // A change must sort after those that it builds on, even if their writer's clock was ahead.
      const latest = this.graph.timelineOf(edit)?.changes.at(-1)?.at ?? '';
      const time = latest < at ? at : new Date(Date.parse(latest) + 1).toISOString();
      return { v: formatVersion, at: time, id, ...edit, more: edits.length - index - 1 || undefined };
    });
    // Git removes a file before it writes the next version, and gives up if one has been made in between.
    if (voids.length + lines.length > 0)
      this.log.append([...voids, ...lines], { mayCreate: this.log.offset === 0 });
  }

  record(value: unknown, line: number): void {
    if (!isChange(value)) {
      this.skip(problemWith(value), line);
      return;
    }

    const [first] = this.pending;
    if (first?.id !== value.id) this.applyPending();
    else {
      // The lines of a call share one copy of each string, which saves a large import a tenth of its memory.
      value.id = first.id;
      if (value.at === first.at) value.at = first.at;
    }

    this.pending.push(value);
    this.lastChangeLine = line;
    if (!value.more) this.applyPending();
  }

  damaged(line: number): void {
    this.skip('damaged', line);
  }

  admit(bytes: number, isWrite: boolean): void {
    requireCapacity(`${this.path} ${isWrite ? 'would have' : 'has'}`, bytes);
  }

  reset(): void {
    this.graph = new Graph();
    this.skipped = new Map();
    this.pending = [];
  }

  private skip(problem: Problem, line: number): void {
    if (!this.skipped.has(problem)) this.skipped.set(problem, []);
    this.skipped.get(problem)?.push(line);
  }

  private applyPending(): void {
    for (const change of this.pending) this.graph.apply(change);
    this.pending = [];
  }
}
