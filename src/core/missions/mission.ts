import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppendLog } from '../../platform/append-log.ts';
import { FoundryError } from '../../platform/errors.ts';
import { ifPresent, readBytes } from '../../platform/files.ts';
import { withLock } from '../../platform/lock.ts';
import { isRecord } from '../../platform/schema.ts';
import { type EventBody, isFinal, type MissionEvent, schemaVersion } from './events.ts';
import { slugOf } from './slug.ts';
import { fold, type MissionState } from './state.ts';

const pollMs = 20;
const largestBatch = 1_000;
const tailBytes = 8_192;

/** Tasks stop at this size. Twice as much is read, which leaves room to record their end. */
export const logMegabytes = 32;

/** Quotes inside a JSON string are escaped, so no text can pass for this. */
const ending = /"type":"mission_status_change","status":"(?:completed|failed|cancelled)"/;

/** One mission's folder and log, which any number of processes read and write. */
export class Mission {
  readonly artifacts: string;
  /** Held by the coordinator for as long as it runs. */
  readonly ownerLock: string;
  /** What its last coordinator printed. */
  readonly outputFile: string;

  private readonly log: AppendLog;
  private count = 0;
  /** Kept only once someone has asked for them, or a list of missions would hold every log in memory. */
  private events?: MissionEvent[];
  private folded?: MissionState;
  private problem?: string;

  constructor(
    readonly id: string,
    readonly folder: string,
    private readonly now: () => number,
  ) {
    this.artifacts = join(folder, 'artifacts');
    this.ownerLock = join(folder, 'locks/coordinator');
    this.outputFile = join(folder, 'coordinator.log');

    this.log = new AppendLog(join(folder, 'events.jsonl'), {
      record: (value, line) => this.take(value, line),
      // A writer was killed in mid-line. If more than that was lost, the next sequence number shows it.
      damaged: () => {},
      reset: () => {
        this.count = 0;
        this.events &&= [];
        this.folded = undefined;
        this.problem = undefined;
      },
    });
  }

  /** Holds the workspace, and a new product's history. The branch's random end keeps projects apart. */
  get codeFolder(): string {
    const { store, branch } = this.state.charter;
    return store ? join(store, `${this.id}-${slugOf(branch.slice(-6))}`) : this.folder;
  }

  get workspace(): string {
    return join(this.codeFolder, 'workspace');
  }

  get isFull(): boolean {
    return this.log.offset > logMegabytes * 2 ** 20;
  }

  /** True if the last lines show the end, which spares reading the rest. */
  get plainlyEnded(): boolean {
    const { size, log } = this;
    return size > 0 && ending.test(readBytes(log.path, Math.max(0, size - tailBytes), tailBytes).toString());
  }

  get exists(): boolean {
    this.read();
    return this.folded !== undefined || this.problem !== undefined;
  }

  get isReadable(): boolean {
    return this.exists && !this.problem;
  }

  /** As the log stands now. */
  get state(): MissionState {
    this.read();
    if (this.folded && !this.problem) return this.folded;

    const message = `The log of ${this.id} cannot be read: ${this.problem ?? 'it is gone'}.`;
    throw new FoundryError('INVALID_FORMAT', message, `Restore ${this.log.path}, or start another mission.`);
  }

  eventsAfter(sequence: number, most = Infinity): MissionEvent[] {
    if (!this.events) this.log.restart();
    this.events ??= [];

    this.read();
    return this.events.slice(sequence, sequence + most);
  }

  /** Every event after `sequence`, in batches, until `signal` aborts. A slow reader holds nobody up. */
  async *follow(sequence: number, signal: AbortSignal): AsyncGenerator<MissionEvent[]> {
    for (let seen = sequence; !signal.aborted; ) {
      const events = this.eventsAfter(seen, largestBatch);
      seen += events.length;

      if (events.length > 0) yield events;
      else await sleep(pollMs);
    }
  }

  /** Writes the first events. The caller made the folder, so nobody else can be writing. */
  begin(bodies: EventBody[]): void {
    this.append(bodies);
  }

  /**
   * Appends what `decide` makes of the present state, with no other writer in between, and returns that.
   * Once a mission has ended, only the cost of calls that were in flight is still recorded.
   */
  update(decide: (state: MissionState) => EventBody[], afterwards?: () => void): Promise<EventBody[]> {
    return withLock(join(this.folder, 'locks/log'), () => {
      const { state } = this;
      const bodies = decide(state).filter(({ type }) => !isFinal(state.status) || type === 'cost_settled');

      this.append(bodies);
      afterwards?.();
      return bodies;
    });
  }

  async record(...bodies: EventBody[]): Promise<void> {
    await this.update(() => bodies);
  }

  /** A device or a pipe in the log's place counts as empty. */
  private get size(): number {
    const stats = ifPresent(() => statSync(this.log.path));
    return stats?.isFile() ? stats.size : 0;
  }

  private read(): void {
    if (this.log.offset === 0) {
      const { size } = this;
      this.problem =
        size > 2 * logMegabytes * 2 ** 20 ? `it is larger than ${2 * logMegabytes} MB` : undefined;
      if (size === 0 || this.problem) return;
    }
    this.log.follow();
  }

  private append(bodies: EventBody[]): void {
    if (bodies.length === 0) return;

    const timestamp = new Date(this.now()).toISOString();
    const common = { schema_version: schemaVersion, mission_id: this.id, timestamp };
    const first = this.count + 1;
    this.log.append(bodies.map((body, index) => ({ sequence: first + index, ...body, ...common })));
  }

  private take(value: unknown, line: number): void {
    if (this.problem) return;

    if (!isRecord(value) || value.sequence !== this.count + 1) {
      this.problem = `line ${line} should be event ${this.count + 1}`;
    } else if (value.schema_version !== schemaVersion) {
      this.problem = `line ${line} was written by a newer Foundry`;
    } else {
      this.accept(value as unknown as MissionEvent, line);
    }
  }

  private accept(event: MissionEvent, line: number): void {
    try {
      this.folded = fold(this.folded, event);
    } catch {
      this.problem = `line ${line} lacks what its type needs`;
    }
    this.count++;
    this.events?.push(event);
  }
}
