import { createHash, type Hash } from 'node:crypto';
import {
  type BigIntStats,
  closeSync,
  constants,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { settledStamp, stampOf } from './file-stamp.ts';
import { ifPresent, makeFolder } from './files.ts';
import { syncFolder } from './replace-file.ts';

/** Gets each line once, in order, whichever process wrote it. Lines are numbered from 1. */
export interface LogReader {
  record(value: unknown, line: number): void;
  /** A whole line that is not JSON. It stays in the file. */
  damaged(line: number): void;
  /** The file was replaced, edited or removed: forget everything, for it is about to be read from the start. */
  reset(): void;
  /** Told the size of the file before it is read, and before a write makes it so. Throws to refuse. */
  admit?(bytes: number, isWrite: boolean): void;
}

/** Small enough for a chunk's text to be collected young. */
const chunkBytes = 2 ** 16;

/** The value on a line, or undefined if it has none. `trim` also removes a byte order mark. */
export function parseLine(line: string): unknown {
  try {
    return JSON.parse(line.trim());
  } catch {
    return undefined;
  }
}

/** A file of JSON lines that only grows, unless git or a person replaces it. Writers share a lock; readers need none. */
export class AppendLog {
  /** The number of the last line, while that is unfinished: its writer is at work, or was killed. */
  tornLine?: number;
  /** How many bytes have been read. */
  offset = 0;

  private newlines = 0;
  private endsLine = true;
  private digest: Hash = createHash('sha1');
  private stamp?: string;

  constructor(
    readonly path: string,
    private readonly reader: LogReader,
  ) {}

  /** Gives the reader what is new. It costs one `stat` when nothing is. */
  follow(): void {
    const seen = ifPresent(() => statSync(this.path, { bigint: true, throwIfNoEntry: false }));
    if (seen && stampOf(seen) === this.stamp) return;

    const descriptor = seen && ifPresent(() => openSync(this.path, 'r'));
    if (descriptor === undefined) {
      this.restart();
      return;
    }

    try {
      const stats = fstatSync(descriptor, { bigint: true });
      this.reader.admit?.(Number(stats.size), false);
      const stamp = settledStamp(stats);

      if (!this.startsAsRead(descriptor)) this.restart();
      this.readRest(descriptor);
      this.stamp = stamp;
    } finally {
      closeSync(descriptor);
    }
  }

  /** Writes a line for each value, and returns once they are on disk and the reader has had them. */
  append(values: readonly unknown[], { mayCreate = true } = {}): void {
    this.follow();

    const lines = values.map((value) => `${JSON.stringify(value)}\n`);
    if (!this.endsLine || this.tornLine) lines.unshift('\n');
    this.reader.admit?.(
      lines.reduce((size, line) => size + Buffer.byteLength(line), this.offset),
      true,
    );

    const bytes = Buffer.from(lines.join(''));
    if (this.offset === 0) makeFolder(dirname(this.path));

    const [before, after] = this.write(bytes, mayCreate);
    const followed = this.stamp === undefined || this.stamp === stampOf(before);
    const alone = Number(before.size) === this.offset && Number(after.size) === this.offset + bytes.length;
    if (!followed || !alone) {
      this.follow();
      return;
    }

    this.consume(bytes);
    // Trusted at once, or every write would reread the file. Only an edit of the same size in this tick is missed.
    this.stamp = stampOf(after);
  }

  private write(bytes: Buffer, mayCreate: boolean): [before: BigIntStats, after: BigIntStats] {
    const descriptor = openSync(this.path, mayCreate ? 'a' : constants.O_WRONLY | constants.O_APPEND);
    const before = fstatSync(descriptor, { bigint: true });

    try {
      writeFileSync(descriptor, bytes);
      const after = fstatSync(descriptor, { bigint: true });

      fdatasyncSync(descriptor);
      if (before.size === 0n) for (const folder of ['', '/..']) syncFolder(dirname(this.path) + folder);
      return [before, after];
    } catch (error) {
      ftruncateSync(descriptor, Number(before.size));
      throw error;
    } finally {
      closeSync(descriptor);
    }
  }

  /** Makes the next `follow` read from the start. */
  restart(): void {
    if (this.offset > 0) this.reader.reset();

    this.offset = 0;
    this.newlines = 0;
    this.endsLine = true;
    this.digest = createHash('sha1');
    this.stamp = undefined;
    this.tornLine = undefined;
  }

  /** Only the content can tell: git may reuse the inode, and an edit may keep the size. */
  private startsAsRead(descriptor: number): boolean {
    const digest = createHash('sha1');
    const buffer = Buffer.allocUnsafe(Math.min(chunkBytes, this.offset));

    for (let position = 0; position < this.offset; ) {
      const wanted = Math.min(buffer.length, this.offset - position);
      const count = readSync(descriptor, buffer, 0, wanted, position);
      if (count === 0) return false;

      digest.update(buffer.subarray(0, count));
      position += count;
    }
    return digest.digest().equals(this.digest.copy().digest());
  }

  private readRest(descriptor: number): void {
    let buffer = Buffer.allocUnsafe(chunkBytes);
    this.tornLine = undefined;

    for (;;) {
      const bytes = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, this.offset));
      const end = bytes.lastIndexOf(10) + 1;
      this.consume(bytes.subarray(0, end));

      if (bytes.length < buffer.length) {
        this.readUnfinished(bytes.subarray(end));
        return;
      }
      if (end === 0) buffer = Buffer.allocUnsafe(buffer.length * 2);
    }
  }

  /** Editors save a whole last line without its newline, too. */
  private readUnfinished(bytes: Buffer): void {
    const text = bytes.toString();
    if (text.trim() === '' || parseLine(text) !== undefined) this.consume(bytes);
    else this.tornLine = this.newlines + 1;
  }

  private consume(bytes: Buffer): void {
    if (bytes.length === 0) return;

    this.digest.update(bytes);
    this.offset += bytes.length;
    this.endsLine = bytes.at(-1) === 10;

    const lines = bytes.toString().split('\n');
    const first = this.newlines + 1;
    this.newlines += lines.length - 1;

    for (let index = 0; index < lines.length; index++) {
      const text = (lines[index] as string).trim();
      if (text === '') continue;

      const value = parseLine(text);
      if (value === undefined) this.reader.damaged(first + index);
      else this.reader.record(value, first + index);
    }
  }
}
