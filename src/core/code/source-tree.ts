import { FoundryError } from '../../platform/errors.ts';
import { type Checkout, checkoutsOf, walk } from '../../platform/git.ts';
import type { Pace } from '../../platform/pace.ts';
import type { Project } from '../project.ts';
import { builtLast } from './built.ts';
import { grepSources, type Listing, listSources } from './git-sources.ts';
import { languageOf } from './languages/index.ts';
import { largestSource, skipNotes } from './read-source.ts';
import { type Entry, SourceCache } from './source-cache.ts';
import type { SourceFile } from './source-file.ts';
import { filterTest } from './word-filter.ts';

/** A query that needs more searches than this is better served by filters. */
const mostGreps = 6;

/** Looking for this many words in a file is quicker than making its filter. */
const fewWords = 4;

/** What one query may hold in memory: about ten million lines. */
const mostBytes = 300_000_000;

/** The project's source files as one query sees them. */
export class SourceTree {
  private readonly cache: SourceCache;
  private readonly entries = new Map<string, Entry | undefined>();
  private readonly files = new Map<Entry, SourceFile | undefined>();
  private readonly unread = new Set<Entry>();
  private readonly reserved = new Set<Entry>();
  private bytes = 0;
  private greps = 0;
  private families?: Set<string>;
  private checkouts?: Promise<Checkout[]>;
  private listing?: Promise<Listing>;

  constructor(
    private readonly project: Project,
    readonly pace: Pace,
  ) {
    this.cache = project.use(SourceCache);
  }

  /** The files that were passed over for their size, encoding or permissions. */
  get skipped(): string[] {
    return [...this.unread].flatMap(({ path, unread }) => skipNotes(path, unread));
  }

  file(path: string): SourceFile | undefined {
    const entry = this.entry(path);
    this.reserve(entry);

    if (entry && !this.files.has(entry)) this.files.set(entry, this.cache.fileOf(entry));
    if (entry?.unread) this.unread.add(entry);
    return entry && this.files.get(entry);
  }

  /** From now on, searches pass over the languages of any other family, which no call can lead to. */
  keepTo(files: SourceFile[]): void {
    this.families = new Set(files.map(({ language }) => language.family));
  }

  /** For each word, the paths of the files that may hold it. */
  async pathsWith(words: string[]): Promise<string[][]> {
    const greps = !this.cache.warm && ++this.greps <= mostGreps;
    const found = await (greps ? this.grep(words) : this.sift(words));
    return found.map((paths) => builtLast(paths.sort(), (each) => each));
  }

  /** Those of the files that can be read and are searched. The query keeps them until it ends. */
  async filesAt(paths: string[]): Promise<SourceFile[]> {
    const searched = paths.filter((path) => this.isSearched(path));
    for (const path of searched) this.reserve(this.entry(path));

    const files: SourceFile[] = [];
    for (const path of searched) {
      const file = this.file(path);
      if (file) files.push(file);
      if (this.pace.isDue) await this.pace.rest();
    }
    return files;
  }

  /** Prepares for the queries to come. */
  async finish(): Promise<void> {
    if (this.listing) this.cache.warmUp((await this.listing).paths);
  }

  private isSearched(path: string): boolean {
    return this.families?.has(languageOf(path)?.family ?? '') ?? true;
  }

  private reserve(entry: Entry | undefined): void {
    if (!entry || this.reserved.has(entry) || entry.version.size > largestSource) return;

    this.reserved.add(entry);
    this.bytes += entry.version.size;
    if (this.bytes <= mostBytes) return;

    throw new FoundryError(
      'LIMIT_EXCEEDED',
      `The answer needs more than ${mostBytes / 1e6} MB of source.`,
      'Lower depth, put a folder before the name (src/net/:read), or use search_code.',
    );
  }

  private findCheckouts(): Promise<Checkout[]> {
    this.checkouts ??= checkoutsOf(this.project, this.pace.signal);
    return this.checkouts;
  }

  private list(): Promise<Listing> {
    this.listing ??= Promise.all([this.listAfresh(), this.checkKnownFiles()]).then(([listing]) => listing);
    return this.listing;
  }

  private async listAfresh(): Promise<Listing> {
    const checkouts = await this.findCheckouts();
    if (checkouts.length > 0) return listSources(checkouts, this.pace.signal);

    const paths = (await walk(this.project.root)).filter(languageOf);
    return { paths, unsearched: paths };
  }

  /** Uses the time in which git lists the files. */
  private async checkKnownFiles(): Promise<void> {
    if (!this.cache.warm) return;
    await this.pace.rest();

    for (const path of this.cache.paths) {
      this.entry(path);
      if (this.pace.isDue) await this.pace.rest();
    }
  }

  private entry(path: string): Entry | undefined {
    if (!this.entries.has(path)) this.entries.set(path, this.cache.current(path));
    return this.entries.get(path);
  }

  private async grep(words: string[]): Promise<string[][]> {
    const [holders, { unsearched }] = await Promise.all([
      grepSources(await this.findCheckouts(), words, this.pace.signal),
      this.list(),
    ]);
    if (!holders) return this.sift(words);
    if (words.length > fewWords) return this.sift(words, [...new Set([...holders, ...unsearched])]);

    const others = await this.sift(words, unsearched);
    return others.map((paths) => [...new Set([...holders, ...paths])]);
  }

  private async sift(words: string[], paths?: string[]): Promise<string[][]> {
    const searches = words.map((word) => ({ passes: filterTest(word), found: [] as string[] }));
    let count = 0;

    for (const path of paths ?? (await this.list()).paths) {
      if (!this.isSearched(path)) continue;

      const entry = this.entry(path);
      const filter = entry && this.cache.filterOf(entry);
      if (entry?.unread) this.unread.add(entry);

      for (const { passes, found } of searches) if (filter && passes(filter)) found.push(path);
      if (++count % 16 === 0 && this.pace.isDue) await this.pace.rest();
    }

    if (!paths && !this.families) this.cache.warm = true;
    return searches.map(({ found }) => found);
  }
}
