import { closeSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../platform/errors.ts';
import { Masker } from '../../platform/secrets.ts';

/** A job's log. Writes are synchronous, so a fast recipe is slowed down instead of filling memory. */
export class LogWriter {
  /** Set when the disk refused a write. The job goes on, because stopping it midway may do harm. */
  problem?: string;

  private readonly masker: Masker;

  constructor(
    private readonly descriptor: number,
    secrets: readonly string[],
  ) {
    this.masker = new Masker(secrets);
  }

  write(output: Buffer | string): void {
    this.store(this.masker.write(typeof output === 'string' ? Buffer.from(output) : output));
  }

  close(): void {
    this.store(this.masker.end());
    closeSync(this.descriptor);
  }

  private store(bytes: Buffer): void {
    try {
      if (bytes.length > 0) writeFileSync(this.descriptor, bytes);
    } catch (error) {
      this.problem = messageOf(error);
    }
  }
}
