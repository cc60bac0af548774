import { existsSync } from 'node:fs';
import { dirname, isAbsolute, normalize, relative, resolve } from 'node:path';
import { type Folder, listFiles } from '../../platform/git.ts';
import { decodePath, type Kept } from './findings.ts';

/** Turns the paths that tools print, from whichever folder they ran in, into paths from the project's root. */
export class ProjectPaths {
  private files?: Promise<string[]>;

  /** `folders` are where the recipe's commands run, likeliest first. */
  constructor(
    private readonly project: Folder,
    private readonly folders: string[],
  ) {}

  /** A path that cannot be placed is returned as it was printed. */
  async of({ file, folder, package: importPath }: Kept): Promise<string | undefined> {
    if (!file) return undefined;

    const path = normalize(decodePath(file));
    if (isAbsolute(path)) return this.fromRoot(path);

    // Go's tests print a bare name, which a namesake in the working folder must not claim.
    const inPackage = importPath && (await this.endingIn(path)).filter((each) => isIn(importPath, each));
    if (inPackage && inPackage.length > 0) return inPackage.sort((a, b) => b.length - a.length)[0];

    const starts = [...this.folders, this.project.root];
    const bases = folder ? [...starts.map((start) => resolve(start, folder)), ...starts] : starts;
    const found = bases.map((base) => resolve(base, path)).find((each) => existsSync(each));
    if (found) return this.fromRoot(found);

    const [only, ...others] = await this.endingIn(path.replace(/^(?:\.\.\/)+/, ''));
    return only && others.length === 0 ? only : path;
  }

  private fromRoot(path: string): string {
    const inside = relative(this.project.root, path);
    return inside.startsWith('../') ? path : inside;
  }

  private async endingIn(path: string): Promise<string[]> {
    // A failure of git must not cost the job its result.
    this.files ??= listFiles(this.project).catch(() => []);
    const end = `/${path}`;
    return (await this.files).filter((file) => file === path || file.endsWith(end));
  }
}

function isIn(importPath: string, file: string): boolean {
  return importPath.endsWith(`/${dirname(file)}`);
}
