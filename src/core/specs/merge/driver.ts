import { readFileSync, writeFileSync } from 'node:fs';
import { FoundryError } from '../../../platform/errors.ts';
import { tryGit } from '../../../platform/git.ts';
import type { Project } from '../../project.ts';
import { parseDocument } from '../document.ts';
import type { SpecDocument } from '../format.ts';
import { rewriteJson } from '../json/rewrite.ts';
import { mergeDocuments } from './documents.ts';
import { alignIds } from './renumber.ts';
import type { Versions } from './values.ts';

/** Undefined when a side is no spec. Git passes an empty base when both sides added the file. */
function readVersions({ base, ours, theirs }: Versions<string>): Versions<SpecDocument> | undefined {
  const read = (file: string): SpecDocument => parseDocument(readFileSync(file), file);

  try {
    return {
      base: readFileSync(base).length > 0 ? read(base) : { hierarchy: {} },
      ours: read(ours),
      theirs: read(theirs),
    };
  } catch (error) {
    if (error instanceof FoundryError) return undefined;
    throw error;
  }
}

async function mergeLines(project: Project, { base, ours, theirs }: Versions<string>): Promise<boolean> {
  const labels = ['ours', 'base', 'theirs'].flatMap((label) => ['-L', label]);
  return (await tryGit(project, ['merge-file', ...labels, ours, base, theirs])).exitCode === 0;
}

/**
 * Merges git's three temporary files into `ours`. If that does not go cleanly, the three are rewritten to
 * differ only where they truly conflict, and git marks those lines in its usual way.
 */
export async function mergeSpecFiles(
  project: Project,
  files: Versions<string>,
): Promise<{ isClean: boolean; renumbered: string[] }> {
  const versions = readVersions(files);
  if (!versions) return { isClean: await mergeLines(project, files), renumbered: [] };

  const bytes = readFileSync(files.ours);
  const { aligned, changes } = alignIds(versions);
  const write = (side: keyof Versions): number => {
    const { document, conflicts } = mergeDocuments(aligned, side);
    writeFileSync(files[side], rewriteJson({ bytes }, versions.ours, document).bytes);
    return conflicts;
  };

  const isClean = write('ours') === 0;
  if (!isClean) {
    write('base');
    write('theirs');
    await mergeLines(project, files);
  }
  return { isClean, renumbered: changes };
}
