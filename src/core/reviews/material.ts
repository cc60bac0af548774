import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, isInside, readBytes } from '../../platform/files.ts';
import { git } from '../../platform/git.ts';
import type { Project } from '../project.ts';
import { type Change, plainDiff } from './changes.ts';
import { largestPart } from './prompt.ts';
import { withheldAmong } from './withheld.ts';

/** The code that a model is shown. */
export interface Material {
  text: string;
  /** Ignored files and credentials, which are never sent. */
  withheld: string[];
  /** What there was no room for. */
  tooLarge: string[];
}

/** A change, or a file that is unchanged and is shown whole. */
export interface Exhibit extends Change {
  isUnchanged?: true;
  /** Shown only if there is room. */
  isOptional?: boolean;
}

const lockFile = /(?:^|\/)(?:[^/]+\.lock|[^/]+-lock\.(?:json|yaml)|go\.sum)$/;

const mostFiles = 1_000;
const mostLines = 20_000;

async function diffsOf(project: Project, base: string, paths: string[]): Promise<Map<string, string>> {
  const diffs = new Map<string, string>();
  if (paths.length === 0) return diffs;

  const options = { env: { GIT_LITERAL_PATHSPECS: '1' } };
  const output = await git(project, [...plainDiff, '--unified=10', base, '--', ...paths], options);

  for (const diff of output.split(/(?<=\n)(?=diff --git )/).filter(Boolean)) {
    const names = diff.slice('diff --git '.length, diff.indexOf('\n'));
    const name = names.slice(0, (names.length - 1) / 2);
    const path = paths.find((each) => each === name || JSON.stringify(each) === name) ?? name;
    diffs.set(path, (diffs.get(path) ?? '') + diff);
  }
  return diffs;
}

/** Undefined when it is too large. A link is never followed. */
function wholeFile({ root }: Project, { path, isUnchanged }: Exhibit, room: number): string | undefined {
  const heading = `${isUnchanged ? 'unchanged' : 'new'} file ${path}`;
  const entry = isInside(root, path) ? ifPresent(() => lstatSync(join(root, path))) : undefined;
  if (!entry?.isFile()) return `${heading}: not a regular file\n`;
  if (readBytes(join(root, path), 0, 8_000).includes(0)) return `${heading}: binary\n`;

  return entry.size > room ? undefined : `${heading}\n${readFileSync(join(root, path), 'utf8')}\n`;
}

/** As much of `exhibits` as fits, whole files at a time, in the order given. */
export async function materialOf(
  project: Project,
  base: string | undefined,
  exhibits: Exhibit[],
): Promise<Material> {
  const withheld = await withheldAmong(
    project,
    exhibits.map(({ path }) => path),
  );
  const allowed = exhibits.filter(({ path }) => !withheld.has(path));

  const diffable = allowed.filter(({ path, lines = Infinity }) => lines <= mostLines && !lockFile.test(path));
  const paths = diffable.slice(0, mostFiles).map(({ path }) => path);
  const diffs = base ? await diffsOf(project, base, paths) : new Map<string, string>();
  const material: Material = {
    text: '',
    withheld: [...withheld],
    tooLarge: [],
  };

  for (const exhibit of allowed) {
    const { path, lines } = exhibit;
    const room = largestPart - material.text.length;
    const shown = (): string | undefined =>
      lines === undefined ? wholeFile(project, exhibit, room) : diffs.get(path);
    const text = lockFile.test(path) ? `lock file ${path}: not shown\n` : shown();

    if (text !== undefined && text.length <= room) material.text += text;
    else if (!exhibit.isOptional) material.tooLarge.push(path);
  }
  return material;
}
