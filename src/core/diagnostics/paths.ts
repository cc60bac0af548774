import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, normalize, relative, resolve } from 'node:path';
import { groupBy } from '../../platform/collections.ts';
import { type Folder, listFiles } from '../../platform/git.ts';
import { escapeRegExp } from '../../platform/text.ts';
import { decodePath, type Kept } from './findings.ts';

const mostWordsBefore = 12;

/** `text` with each absolute path into the project made relative to its root. */
export function withoutRoot(root: string, text: string): string {
  return text.replace(new RegExp(`(?<![\\w./-])(?:file://)?${escapeRegExp(root)}/`, 'g'), '');
}

/** Turns the paths that tools print, from whichever folder they ran in, into paths from the project's root. */
export class ProjectPaths {
  private listed?: Promise<string[]>;
  private filesByName?: Promise<Map<string, string[]>>;

  /** `folders` are where the recipe's commands run, likeliest first. */
  constructor(
    private readonly project: Folder,
    private readonly folders: string[],
  ) {}

  /** A path that cannot be placed is returned as it was printed. */
  async of({ file, orFile, ...finding }: Kept): Promise<string | undefined> {
    if (!file) return undefined;
    if (orFile && !this.onDisk(file) && this.onDisk(orFile)) return this.of({ ...finding, file: orFile });

    // A space may be in the path, or follow words that a runner or a wrapper such as Docker put before it.
    const printed = decodePath(file);
    const words = printed.split(' ');
    for (let skipped = 0; skipped < Math.min(words.length, mostWordsBefore); skipped++) {
      const found = await this.find(normalize(words.slice(skipped).join(' ')), finding);
      if (found) return found;
    }

    // Or a rule took the path's first words for something else, such as a function's name.
    const path = normalize(printed);
    const [only, ...others] = (await this.files()).filter((each) => each.endsWith(` ${path}`));
    return only && others.length === 0 ? only : path;
  }

  /** The absolute path, if it leads to something from where the commands run or from `folder` below that. */
  onDisk(path: string, folder?: string): string | undefined {
    const starts = [...this.folders, this.project.root];
    const bases = folder ? [...starts.map((start) => resolve(start, folder)), ...starts] : starts;
    return bases.map((base) => resolve(base, path)).find((each) => existsSync(each));
  }

  private async find(path: string, { folder, package: importPath }: Kept): Promise<string | undefined> {
    if (isAbsolute(path)) return this.fromRoot(path);

    // Go's tests print a bare name, which a namesake in the working folder must not claim.
    if (importPath) {
      const fit = (file: string): number => sharedFolders(importPath, file);
      const [best] = (await this.endingIn(path)).sort((a, b) => fit(b) - fit(a));
      if (best && fit(best) > 0) return best;
    }

    const found = this.onDisk(path, folder);
    if (found) return this.fromRoot(found);

    const [only, ...others] = await this.endingIn(path.replace(/^(?:\.\.\/)+/, ''));
    return others.length === 0 ? only : undefined;
  }

  private fromRoot(path: string): string {
    const inside = relative(this.project.root, path);
    return inside.startsWith('../') ? path : inside;
  }

  /** A failure of git must not cost the job its result. */
  private files(): Promise<string[]> {
    this.listed ??= listFiles(this.project).catch(() => []);
    return this.listed;
  }

  private async endingIn(path: string): Promise<string[]> {
    this.filesByName ??= this.files().then((files) => groupBy(files, (file) => basename(file)));
    const namesakes = (await this.filesByName).get(basename(path)) ?? [];
    return namesakes.filter((file) => `/${file}`.endsWith(`/${path}`));
  }
}

/** How many of the last folders of a file are also the last of an import path. */
function sharedFolders(importPath: string, file: string): number {
  const wanted = importPath.split('/').reverse();
  const folders = dirname(file).split('/').reverse();
  const differing = folders.findIndex((folder, index) => folder !== wanted[index]);
  return differing === -1 ? folders.length : differing;
}
