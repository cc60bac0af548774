import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, isInside, readBytes } from '../../platform/files.ts';
import type { Project } from '../project.ts';
import type { Change } from './changes.ts';
import { diffsOf } from './diffs.ts';
import { largestPart } from './prompt.ts';
import { withheldAmong } from './withheld.ts';

/** The code that a model is shown. */
export interface Material {
  text: string;
  /** Ignored files and credentials, which are never sent. */
  withheld: string[];
  /** What there was no room for. */
  tooLarge: string[];
  /** Binaries, links and other repositories, which are only named. */
  opaque: string[];
  /** Whether any code at all is shown. */
  hasCode: boolean;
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

interface Shown {
  /** Undefined when it is too large. */
  text?: string;
  isOpaque?: boolean;
}

/** A link is never followed. */
function wholeFile({ root }: Project, { path, lines, isUnchanged }: Exhibit, room: number): Shown {
  const state = isUnchanged ? 'unchanged' : lines === undefined ? 'new' : 'changed';
  const heading = `${state} file ${path}`;
  const entry = isInside(root, path) ? ifPresent(() => lstatSync(join(root, path))) : undefined;
  if (!entry?.isFile()) return { text: `${heading}: not a regular file\n`, isOpaque: true };
  if (readBytes(join(root, path), 0, 8_000).includes(0))
    return { text: `${heading}: binary\n`, isOpaque: true };

  return entry.size > room ? {} : { text: `${heading}\n${readFileSync(join(root, path), 'utf8')}\n` };
}

function show(project: Project, exhibit: Exhibit, diff: string | undefined, room: number): Shown {
  if (lockFile.test(exhibit.path)) return { text: `lock file ${exhibit.path}: not shown\n` };

  // A repository's attributes can make git call any file binary, which must not hide its change.
  const isHidden = /^Binary files (?!.* and \/dev\/null differ$)/m.test(diff ?? '');
  if (exhibit.lines === undefined || isHidden) return wholeFile(project, exhibit, room);
  return { text: diff, isOpaque: /^\+Subproject commit /m.test(diff ?? '') };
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
    opaque: [],
    hasCode: false,
  };

  for (const exhibit of allowed) {
    const { path, isOptional } = exhibit;
    const room = largestPart - material.text.length;
    const { text, isOpaque } = show(project, exhibit, diffs.get(path), room);

    if (text === undefined || text.length > room) {
      if (!isOptional) material.tooLarge.push(path);
      continue;
    }

    material.text += text;
    if (isOpaque) material.opaque.push(path);
    else if (!lockFile.test(path)) material.hasCode = true;
  }
  return material;
}
