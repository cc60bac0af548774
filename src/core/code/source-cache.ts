import { afterThisTurn } from '../../platform/turn.ts';
import type { Project } from '../project.ts';
import { type FileVersion, isCurrent, statsOf, versionOf } from './file-version.ts';
import { languageOf } from './languages/index.ts';
import { decodeSource, readSource, type Unread } from './read-source.ts';
import { SourceFile } from './source-file.ts';
import { wordFilter } from './word-filter.ts';

/** Characters of source that stay in memory with their scans. */
const capacity = 40_000_000;
const sliceMs = 8;

/** What is known of one version of a file. */
export interface Entry {
  path: string;
  version: FileVersion;
  filter?: Uint8Array;
  file?: SourceFile;
  unread?: Unread;
}

/** What earlier queries read. Nothing in it is used before the file has been checked for a change. */
export class SourceCache {
  /** Whether every file has had its filter made once, after which filters are quicker than `git grep`. */
  warm = false;

  private readonly entries = new Map<string, Entry>();
  /** Those that hold their text, least recently used first. */
  private readonly loaded = new Set<Entry>();
  /** Kept for one turn of the event loop, since a folder can become a link. */
  private readonly realFolders = new Set<string>();
  private held = 0;
  private warming?: NodeJS.Timeout;

  constructor(private readonly project: Project) {}

  get paths(): string[] {
    return [...this.entries.keys()];
  }

  current(path: string): Entry | undefined {
    const stats = statsOf(`${this.project.root}/${path}`);
    const known = this.entries.get(path);
    if (known && stats && isCurrent(known.version, stats)) return known;

    if (known) this.unload(known);
    this.entries.delete(path);
    if (!stats?.isFile()) return undefined;

    const entry = { path, version: versionOf(stats), filter: undefined, file: undefined, unread: undefined };
    this.entries.set(path, entry);
    return entry;
  }

  filterOf(entry: Entry): Uint8Array | undefined {
    if (entry.filter) return entry.filter;

    const bytes = this.read(entry);
    entry.filter = bytes && wordFilter(bytes);
    return entry.filter;
  }

  fileOf(entry: Entry): SourceFile | undefined {
    if (!entry.file) {
      const bytes = this.read(entry);
      const language = languageOf(entry.path);
      if (!bytes || !language) return undefined;

      entry.file = new SourceFile(entry.path, decodeSource(bytes), language);
      this.held += entry.file.text.length;
    }

    const { file } = entry;
    this.loaded.delete(entry);
    this.loaded.add(entry);

    for (const oldest of this.loaded) {
      if (this.held <= capacity) break;
      this.unload(oldest);
    }
    return file;
  }

  /** Makes the filters in idle moments, without keeping the process alive. */
  warmUp(paths: string[]): void {
    if (this.warm || this.warming) return;
    const waiting = paths.values();

    const step = (): void => {
      const deadline = performance.now() + sliceMs;

      for (const path of waiting) {
        const entry = this.current(path);
        if (entry) this.filterOf(entry);
        if (performance.now() > deadline) return void this.warming?.refresh();
      }
      this.warm = true;
    };
    this.warming = setTimeout(step, 2).unref();
  }

  close(): void {
    clearTimeout(this.warming);
  }

  private read(entry: Entry): Buffer | undefined {
    if (this.realFolders.size === 0) afterThisTurn(() => this.realFolders.clear());

    const bytes = entry.unread ?? readSource(`${this.project.root}/${entry.path}`, this.realFolders);
    if (typeof bytes !== 'string') return bytes;

    // A link on the way can become a folder again without any change to the file.
    if (bytes !== 'link' && bytes !== 'missing') entry.unread = bytes;
    return undefined;
  }

  private unload(entry: Entry): void {
    this.held -= entry.file?.text.length ?? 0;
    this.loaded.delete(entry);
    entry.file = undefined;
  }
}
