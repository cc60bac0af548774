import { readState, writeState } from '../../platform/local-state.ts';
import { withLock } from '../../platform/lock.ts';
import { record, type Schema } from '../../platform/schema.ts';
import { SchemaViolation, validate } from '../../platform/validate.ts';
import type { Project } from '../project.ts';

/** A small table under `.foundry/local` that every server and command of the project shares. */
export class SharedState<Entry> {
  constructor(
    private readonly project: Project,
    private readonly name: string,
    private readonly entry: Schema<Entry>,
  ) {}

  /** A file that is damaged, or from another version, counts as empty. */
  read(): Record<string, Entry> {
    try {
      return validate(record(this.entry), readState<{ entries: unknown }>(this.path())?.entries);
    } catch (error) {
      if (error instanceof SchemaViolation) return {};
      throw error;
    }
  }

  /** Replaces one entry, under a lock. Undefined removes it, and a throw changes nothing. */
  update(key: string, change: (entry: Entry | undefined) => Entry | undefined): Promise<void> {
    return withLock(this.project.lockPath(this.name), () => {
      const entries = this.read();
      writeState(this.path(), { entries: { ...entries, [key]: change(entries[key]) } });
    });
  }

  private path(): string {
    return this.project.localPath('llm', `${this.name}.json`);
  }
}
