import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent } from '../../../platform/files.ts';
import { replaceFile } from '../../../platform/replace-file.ts';
import type { Project } from '../../project.ts';
import { type Vector, vectorOf } from './vectors.ts';

const vectorsFolder = 'vectors';
const keyBytes = 16;
const mostSegments = 64;

export function contentKey(text: string): string {
  return createHash('sha256')
    .update(text)
    .digest('hex')
    .slice(0, keyBytes * 2);
}

/** A vector gives away much of its text, and nothing says which text an old one came from, so all go. */
export function eraseVectors(project: Project): void {
  rmSync(project.localPath(vectorsFolder), { recursive: true, force: true });
}

/**
 * One model's vectors, by the key of their text. They lie in segments that never change, so servers share
 * them without a lock. A segment is a run of records, each a key and then a byte for every dimension.
 */
export class VectorCache {
  private readonly vectors = new Map<string, Vector>();
  private readonly segments = new Set<string>();
  private readonly folder: string;

  /** A model that now answers in other dimensions is another model, whatever it is called. */
  constructor(
    private readonly project: Project,
    model: string,
    readonly dimensions: number,
  ) {
    this.folder = join(vectorsFolder, `v1-${contentKey(model).slice(0, 16)}-${dimensions}`);
  }

  get(key: string): Vector | undefined {
    return this.vectors.get(key);
  }

  /** Takes in what other servers have stored. */
  refresh(): void {
    const folder = this.project.localPath(this.folder);
    const size = keyBytes + this.dimensions;

    for (const name of ifPresent(() => readdirSync(folder)) ?? []) {
      if (this.segments.has(name) || !name.endsWith('.bin')) continue;
      const bytes = ifPresent(() => readFileSync(join(folder, name))) ?? Buffer.alloc(0);
      this.segments.add(name);

      for (let start = 0; start + size <= bytes.length; start += size) {
        const values = new Int8Array(bytes.buffer, bytes.byteOffset + start + keyBytes, this.dimensions);
        this.vectors.set(bytes.toString('hex', start, start + keyBytes), vectorOf(values));
      }
    }
  }

  add(entries: [key: string, vector: Vector][]): void {
    const name = `${randomUUID()}.bin`;
    const records = entries.flatMap(([key, { values }]) => [
      Buffer.from(key, 'hex'),
      Buffer.from(values.buffer, values.byteOffset, values.length),
    ]);

    for (const [key, vector] of entries) this.vectors.set(key, vector);
    replaceFile(join(this.project.localFolder(this.folder), name), Buffer.concat(records), {
      durable: false,
    });
    this.segments.add(name);
  }

  /** Once segments have piled up, rewrites them as one that holds only what is in use. */
  compact(inUse: () => Iterable<string>): void {
    if (this.segments.size <= mostSegments) return;

    const old = [...this.segments];
    const kept = [...new Set(inUse())].flatMap((key): [string, Vector][] => {
      const vector = this.get(key);
      return vector ? [[key, vector]] : [];
    });

    this.segments.clear();
    this.vectors.clear();
    this.add(kept);
    for (const name of old) rmSync(this.project.localPath(this.folder, name), { force: true });
  }
}
