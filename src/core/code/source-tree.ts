import { git, isRepository, listFiles, tryGit } from '../../platform/git.ts';
import type { Project } from '../project.ts';
import { languageOf } from './languages/index.ts';
import type { Pace } from './pace.ts';
import { isSurprising } from './read-source.ts';
import { type Entry, SourceCache } from './source-cache.ts';
import type { SourceFile } from './source-file.ts';
import { filterTest } from './word-filter.ts';

interface Listing {
  paths: string[];
  /** Those that `git grep` would not read from disk: untracked, or assumed unchanged. */
  unsearched: string[];
}

async function listSources(project: Project, signal: AbortSignal): Promise<Listing> {
  if (!isRepository(project)) {
    const paths = (await listFiles(project)).filter(languageOf);
    return { paths, unsearched: paths };
  }

  const listing = await git(project, ['ls-files', '-zvco', '--exclude-standard'], { signal });
  const rows = listing.split('\0').filter(languageOf);
  const pathsOf = (some: string[]): string[] => [...new Set(some.map((row) => row.slice(2)))];

  return { paths: pathsOf(rows), unsearched: pathsOf(rows.filter((row) => row[0] !== 'H')) };
}

/** The project's source files as one query sees them. */
export class SourceTree {
  private readonly cache: SourceCache;
  private readonly entries = new Map<string, Entry | undefined>();
  private readonly files = new Map<Entry, SourceFile | undefined>();
  private listing?: Promise<Listing>;

  constructor(
    private readonly project: Project,
    readonly pace: Pace,
  ) {
    this.cache = project.use(SourceCache);
  }

  /** The files that were passed over for their size, encoding or permissions. */
  get skipped(): string[] {
    return [...this.entries.values()]
      .filter((entry) => isSurprising(entry?.unread))
      .map((entry) => `${entry?.path} (${entry?.unread})`);
  }

  file(path: string): SourceFile | undefined {
    const entry = this.entry(path);
    if (entry && !this.files.has(entry)) this.files.set(entry, this.cache.fileOf(entry));
    return entry && this.files.get(entry);
  }

  /** For each word, the files that may hold it. */
  async filesWith(words: string[]): Promise<SourceFile[][]> {
    const [only] = words;
    const greps = !this.cache.warm && only !== undefined && words.length === 1;
    const found = greps ? [await this.grep(only)] : await this.sift(words);
    const files: SourceFile[][] = [];

    for (const paths of found) {
      const some: SourceFile[] = [];
      for (const path of paths.sort()) {
        const file = this.file(path);
        if (file) some.push(file);
        if (this.pace.isDue) await this.pace.rest();
      }
      files.push(some);
    }
    return files;
  }

  /** Prepares for the queries to come. */
  async finish(): Promise<void> {
    if (this.listing) this.cache.warmUp((await this.listing).paths);
  }

  private list(): Promise<Listing> {
    this.listing ??= listSources(this.project, this.pace.signal);
    return this.listing;
  }

  private entry(path: string): Entry | undefined {
    if (!this.entries.has(path)) this.entries.set(path, this.cache.current(path));
    return this.entries.get(path);
  }

  private async grep(word: string): Promise<string[]> {
    if (!isRepository(this.project)) return (await this.sift([word])).flat();

    const flags = ['-lzwF', '--no-color', '--no-full-name', '--no-recurse-submodules'];
    const [{ exitCode, stdout }, { unsearched }] = await Promise.all([
      tryGit(this.project, ['grep', ...flags, '-e', word], { signal: this.pace.signal }),
      this.list(),
    ]);
    if (exitCode > 1) return (await this.sift([word])).flat();

    const others = await this.sift([word], unsearched);
    return [...new Set([...stdout.split('\0').filter(languageOf), ...others.flat()])];
  }

  private async sift(words: string[], paths?: string[]): Promise<string[][]> {
    const searches = words.map((word) => ({ passes: filterTest(word), found: [] as string[] }));
    let count = 0;

    for (const path of paths ?? (await this.list()).paths) {
      const entry = this.entry(path);
      const filter = entry && this.cache.filterOf(entry);

      for (const { passes, found } of searches) if (filter && passes(filter)) found.push(path);
      if (++count % 16 === 0 && this.pace.isDue) await this.pace.rest();
    }

    if (!paths) this.cache.warm = true;
    return searches.map(({ found }) => found);
  }
}
