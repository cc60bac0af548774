import { closeSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../platform/errors.ts';
import { Masker } from '../../platform/secrets.ts';

/** A runaway recipe must not fill the disk. */
const largestLog = 4e9;

/** A job's log. Writes are synchronous, so a fast recipe is slowed down instead of filling memory. */
export class LogWriter {
  /** Set when some output was not written. The job goes on, because stopping it midway may do harm. */
  problem?: string;

  /** Sees what the log is given, after masking. */
  onMasked?: (bytes: Buffer) => void;

  private readonly masker: Masker;
  private size = 0;

  constructor(
    private readonly descriptor: number,
    secrets: readonly string[],
  ) {
    this.masker = new Masker(secrets);
  }

  write(output: Buffer | string): void {
    this.store(this.masker.write(typeof output === 'string' ? Buffer.from(output) : output));
  }

  /** Writes what was held back as the possible start of a secret. For when the output has ended. */
  flush(): void {
    this.store(this.masker.end());
  }

  close(): void {
    this.flush();
    closeSync(this.descriptor);
  }

  private store(bytes: Buffer): void {
    if (bytes.length === 0) return;
    this.onMasked?.(bytes);

    this.size += bytes.length;
    if (this.size > largestLog) {
      this.problem = 'it stops at 4 GB';
      return;
    }

    try {
      writeFileSync(this.descriptor, bytes);
    } catch (error) {
      this.problem = messageOf(error);
    }
  }
}
