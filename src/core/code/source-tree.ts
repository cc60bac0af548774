import { type Checkout, checkoutsOf, git, tryGit, walk } from '../../platform/git.ts';
import type { Project } from '../project.ts';
import { builtLast } from './built.ts';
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

async function listCheckout(checkout: Checkout, signal: AbortSignal): Promise<Listing> {
  const listing = await git(checkout, ['ls-files', '-zvco', '--exclude-standard'], { signal });
  const rows = listing.split('\0').filter(languageOf);
  const pathsOf = (some: string[]): string[] => [
    ...new Set(some.map((row) => checkout.prefix + row.slice(2))),
  ];

  return { paths: pathsOf(rows), unsearched: pathsOf(rows.filter((row) => row[0] !== 'H')) };
}

/** The tracked source files that hold the word, or undefined if git could not say. */
async function grepCheckout(
  checkout: Checkout,
  word: string,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  const flags = ['-lzwF', '--no-color', '--no-full-name', '--no-recurse-submodules'];
  const { exitCode, stdout } = await tryGit(checkout, ['grep', ...flags, '-e', word], { signal });
  if (exitCode > 1) return undefined;

  return stdout
    .split('\0')
    .filter(languageOf)
    .map((path) => checkout.prefix + path);
}

/** The project's source files as one query sees them. */
export class SourceTree {
  private readonly cache: SourceCache;
  private readonly entries = new Map<string, Entry | undefined>();
  private readonly files = new Map<Entry, SourceFile | undefined>();
  private readonly unread = new Set<Entry>();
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
    return [...this.unread]
      .filter(({ unread }) => isSurprising(unread))
      .map(({ path, unread }) => `${path} (${unread})`);
  }

  file(path: string): SourceFile | undefined {
    const entry = this.entry(path);
    if (entry && !this.files.has(entry)) this.files.set(entry, this.cache.fileOf(entry));
    if (entry?.unread) this.unread.add(entry);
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
      for (const path of builtLast(paths.sort(), (each) => each)) {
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

  private async inEachCheckout<Result>(ask: (checkout: Checkout) => Promise<Result>): Promise<Result[]> {
    this.checkouts ??= checkoutsOf(this.project, this.pace.signal);
    return Promise.all((await this.checkouts).map(ask));
  }

  private list(): Promise<Listing> {
    this.listing ??= Promise.all([this.listSources(), this.checkKnownFiles()]).then(([listing]) => listing);
    return this.listing;
  }

  private async listSources(): Promise<Listing> {
    const listings = await this.inEachCheckout((checkout) => listCheckout(checkout, this.pace.signal));
    if (listings.length === 0) {
      const paths = (await walk(this.project.root)).filter(languageOf);
      return { paths, unsearched: paths };
    }

    return {
      paths: listings.flatMap(({ paths }) => paths),
      unsearched: listings.flatMap(({ unsearched }) => unsearched),
    };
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

  private async grep(word: string): Promise<string[]> {
    const [lists, { unsearched }] = await Promise.all([
      this.inEachCheckout((checkout) => grepCheckout(checkout, word, this.pace.signal)),
      this.list(),
    ]);
    if (lists.length === 0 || lists.includes(undefined)) return (await this.sift([word])).flat();

    const others = await this.sift([word], unsearched);
    return [...new Set([...lists, ...others].flatMap((paths) => paths ?? []))];
  }

  private async sift(words: string[], paths?: string[]): Promise<string[][]> {
    const searches = words.map((word) => ({ passes: filterTest(word), found: [] as string[] }));
    let count = 0;

    for (const path of paths ?? (await this.list()).paths) {
      const entry = this.entry(path);
      const filter = entry && this.cache.filterOf(entry);
      if (entry?.unread) this.unread.add(entry);

      for (const { passes, found } of searches) if (filter && passes(filter)) found.push(path);
      if (++count % 16 === 0 && this.pace.isDue) await this.pace.rest();
    }

    if (!paths) this.cache.warm = true;
    return searches.map(({ found }) => found);
  }
}
