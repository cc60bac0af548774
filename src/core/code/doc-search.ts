import type { Stats } from 'node:fs';
import { join } from 'node:path';
import type { Pace } from '../../platform/pace.ts';
import { clip, excerpt } from '../../platform/text.ts';
import { listDocs } from '../docs.ts';
import type { Project } from '../project.ts';
import { termsInAnySpelling } from '../search/compounds.ts';
import { stopWords } from '../search/english.ts';
import { SearchIndex } from '../search/search-index.ts';
import { type Section, sectionsOf } from './doc-sections.ts';
import { type FileVersion, isCurrent, statsOf, versionOf } from './file-version.ts';
import { decodeSource, largestSource, readSource, skipNotes } from './read-source.ts';

/** The index takes up to fifteen times as much memory. */
const mostBytes = 30_000_000;

interface Passage extends Section {
  file: string;
}

export interface DocHit {
  file: string;
  line: number;
  heading?: string;
  text: string;
  score: number;
}

/** The line with most of the query's terms and what follows it. The heading is shown anyway, so it loses. */
function bestPlace({ line, lines, headings }: Passage, query: string): Pick<DocHit, 'line' | 'text'> {
  const terms = new Set(termsInAnySpelling(query).filter((term) => !stopWords.has(term)));
  const matches = (text: string): number =>
    new Set(termsInAnySpelling(text).filter((term) => terms.has(term))).size;
  const isHeading = (text: string, index: number): boolean =>
    index === 0 && text.replace(/^[\s#=]+|[\s#]+$/g, '') === headings.at(-1);

  const scores = lines.map((text, index) =>
    /[\p{L}\p{N}]/u.test(text) && !isHeading(text.slice(0, 400), index) ? matches(text) : -1,
  );
  const best = scores.indexOf(Math.max(...scores));

  const text = lines
    .slice(best, best + 4)
    .join(' ')
    .replace(/\s+/g, ' ')
    .trim();
  const column = [...text.slice(0, 20_000).matchAll(/\S+/g)].find(([word]) => matches(word) > 0)?.index ?? 0;
  return { line: line + best, text: excerpt(text, column, 240) };
}

/** The sections of the project's documents, kept in step with the files at each search. */
export class DocSearch {
  private readonly index = new SearchIndex<Passage>();
  private readonly files = new Map<
    string,
    { version: FileVersion; passages: Passage[]; skipped: string[] }
  >();

  constructor(private readonly project: Project) {}

  async search(
    query: string,
    limit: number,
    pace: Pace,
  ): Promise<{ hits: DocHit[]; total: number; skipped: string[] }> {
    const paths = new Set(await listDocs(this.project));
    for (const path of this.files.keys()) if (!paths.has(path)) this.forget(path);

    const crowdedOut: string[] = [];
    let room = mostBytes;

    for (const path of paths) {
      const stats = statsOf(join(this.project.root, path));
      const size = stats && stats.size <= largestSource ? stats.size : 0;

      if (size > room) {
        this.forget(path);
        crowdedOut.push(`${path} (past ${mostBytes / 1e6} MB of documents)`);
      } else {
        room -= size;
        this.refresh(path, stats);
      }
      if (pace.isDue) await pace.rest();
    }

    const { hits, total } = this.index.search(query, { limit });
    return {
      hits: hits.map(({ key, score }) => ({
        file: key.file,
        heading: clip(key.headings.join(' > '), 160) || undefined,
        ...bestPlace(key, query),
        score: Math.round(score * 100) / 100,
      })),
      total,
      skipped: [...this.files.values()].flatMap(({ skipped }) => skipped).concat(crowdedOut),
    };
  }

  private forget(path: string): void {
    for (const passage of this.files.get(path)?.passages ?? []) this.index.delete(passage);
    this.files.delete(path);
  }

  private refresh(file: string, stats: Stats | undefined): void {
    const known = this.files.get(file);
    if (known && stats && isCurrent(known.version, stats)) return;

    this.forget(file);
    if (!stats) return;

    const version = versionOf(stats);
    const bytes = readSource(join(this.project.root, file));
    const sections = typeof bytes === 'string' ? [] : sectionsOf(file, decodeSource(bytes));
    const passages = sections.map((section) => ({ file, ...section }));

    for (const passage of passages) {
      const { headings, lines } = passage;
      this.index.set(
        passage,
        [file.replace(/\.\w+$/, ''), ...headings.slice(0, -1), ...lines],
        headings.at(-1),
      );
    }
    this.files.set(file, {
      version,
      passages,
      skipped: typeof bytes === 'string' ? skipNotes(file, bytes) : [],
    });
  }
}
