import { readFileSync, writeFileSync } from 'node:fs';
import { FoundryError } from '../../../platform/errors.ts';
import { tryGit } from '../../../platform/git.ts';
import type { Project } from '../../project.ts';
import { parseDocument } from '../document.ts';
import type { SpecDocument } from '../format.ts';
import { rewriteJson } from '../json/rewrite.ts';
import { mergeDocuments } from './documents.ts';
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

/**
 * Merges git's three temporary files into `ours`, and returns whether that went cleanly. If not, the three
 * are rewritten to differ only where they truly conflict, and git marks those lines in its usual way.
 */
export async function mergeSpecFiles(project: Project, files: Versions<string>): Promise<boolean> {
  const versions = readVersions(files);

  if (versions) {
    const bytes = readFileSync(files.ours);
    const write = (side: keyof Versions): number => {
      const { document, conflicts } = mergeDocuments(versions, side);
      writeFileSync(files[side], rewriteJson({ bytes }, versions.ours, document).bytes);
      return conflicts;
    };

    if (write('ours') === 0) return true;
    write('base');
    write('theirs');
  }

  const labels = ['ours', 'base', 'theirs'].flatMap((label) => ['-L', label]);
  const { exitCode } = await tryGit(project, ['merge-file', ...labels, files.ours, files.base, files.theirs]);
  return exitCode === 0 && !versions;
}
