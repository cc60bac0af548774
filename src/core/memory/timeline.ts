import { compareStamps, compareText, type Stamp } from './change.ts';

/** What an entity or relation amounts to while its changes are replayed. */
export interface Replay<Change, Value> {
  /** The calls that keep it in being. It exists while there is one. */
  readonly live: { readonly size: number; keys(): Iterable<string> };
  /** Returns whether a reader would see a difference in its content. */
  apply(change: Change): boolean;
  value(): Value;
}

export interface Version {
  /** The call that made it. */
  id: string;
  version: number;
  createdAt: number;
  validFrom: number;
  validTo?: number;
  /** How many changes lead to it. */
  changeCount: number;
}

export function oldestFirst<Kind extends { changes: readonly Stamp[] }>(timelines: Iterable<Kind>): Kind[] {
  return [...timelines]
    .filter(({ changes }) => changes.length > 0)
    .sort((a, b) => compareStamps(a.changes[0] as Stamp, b.changes[0] as Stamp));
}

/** Every change to one entity or relation. */
export abstract class Timeline<Change extends Stamp, Value> {
  private list: Change[] = [];
  private sorted = true;
  private cached?: Value | null;

  protected abstract start(): Replay<Change, Value>;

  /** Oldest first. Two lines share a stamp only if one was duplicated or edited by hand. */
  get changes(): readonly Change[] {
    if (!this.sorted) {
      this.list.sort((a, b) => compareStamps(a, b) || compareText(JSON.stringify(a), JSON.stringify(b)));
      this.sorted = true;
    }
    return this.list;
  }

  get current(): Value | undefined {
    if (this.cached === undefined) this.cached = this.after(this.list.length) ?? null;
    return this.cached ?? undefined;
  }

  /** What a delete must name as `seen`. */
  get liveCalls(): string[] {
    return [...this.replay(this.list.length).live.keys()];
  }

  add(change: Change): void {
    const last = this.list.at(-1);
    if (last && compareStamps(last, change) >= 0) this.sorted = false;

    // Most have one change for ever, and `push` would reserve room for seventeen.
    if (last) this.list.push(change);
    else this.list = [change];
    this.cached = undefined;
  }

  /** Returns whether any of the calls had a change here. */
  dropCalls(ids: ReadonlySet<string>): boolean {
    if (!this.list.some(({ id }) => ids.has(id))) return false;

    this.list = this.list.filter(({ id }) => !ids.has(id));
    this.cached = undefined;
    return true;
  }

  after(changeCount: number): Value | undefined {
    const state = this.replay(changeCount);
    return state.live.size > 0 ? state.value() : undefined;
  }

  /** As it was at `time`; without one, as it is now, even if some clock dated a change in the future. */
  at(time?: number): Value | undefined {
    if (time === undefined) return this.current;

    const changeCount = this.changes.findLastIndex(({ at }) => Date.parse(at) <= time) + 1;
    return changeCount === this.list.length ? this.current : this.after(changeCount);
  }

  versions(): Version[] {
    const state = this.start();
    const versions: Version[] = [];
    let open: Version | undefined;

    for (const [index, change] of this.changes.entries()) {
      const differs = state.apply(change);
      const exists = state.live.size > 0;
      if (!differs && exists === (open !== undefined)) continue;

      const validFrom = Date.parse(change.at);
      const { version = 0, createdAt = validFrom } = open ?? {};
      if (open) open.validTo = validFrom;

      open = exists
        ? { id: change.id, version: version + 1, createdAt, validFrom, changeCount: index + 1 }
        : undefined;
      if (open) versions.push(open);
    }
    return versions;
  }

  private replay(changeCount: number): Replay<Change, Value> {
    const state = this.start();
    for (const change of this.changes.slice(0, changeCount)) state.apply(change);
    return state;
  }
}
