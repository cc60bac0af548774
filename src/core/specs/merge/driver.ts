import { readFileSync, writeFileSync } from 'node:fs';
import { FoundryError } from '../../../platform/errors.ts';
import { tryGit } from '../../../platform/git.ts';
import type { Project } from '../../project.ts';
import { parseDocument } from '../document.ts';
import type { SpecDocument } from '../format.ts';
import { rewriteJson } from '../json/rewrite.ts';
import { unfinished } from '../lifecycle.ts';
import { Spec } from '../spec.ts';
import { mergeDocuments } from './documents.ts';
import { markedAsTwo } from './markers.ts';
import { alignIds } from './renumber.ts';
import { areTwoSpecs } from './rivals.ts';
import type { Versions } from './values.ts';

export interface Merged {
  isClean: boolean;
  /** The sides are different specs with one id, and each is left whole. */
  areTwo?: boolean;
  renumbered: string[];
  /** What is unfinished in the result. */
  open: string[];
  /** One side had finished the spec, and so may have filed it. */
  wasFinished?: boolean;
}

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
export async function mergeSpecFiles(project: Project, files: Versions<string>): Promise<Merged> {
  const versions = readVersions(files);
  if (!versions) return { isClean: await mergeLines(project, files), renumbered: [], open: [] };

  const bytes = readFileSync(files.ours);
  if (areTwoSpecs(versions.ours, versions.theirs)) {
    writeFileSync(files.ours, markedAsTwo(bytes, readFileSync(files.theirs)));
    return { isClean: false, areTwo: true, renumbered: [], open: [] };
  }

  const { aligned, changes } = alignIds(versions);
  const write = (side: keyof Versions): ReturnType<typeof mergeDocuments> => {
    const merged = mergeDocuments(aligned, side);
    writeFileSync(files[side], rewriteJson({ bytes }, versions.ours, merged.document).bytes);
    return merged;
  };

  const { document, conflicts } = write('ours');
  if (conflicts > 0) {
    write('base');
    write('theirs');
    await mergeLines(project, files);
  }

  const openIn = (version: SpecDocument): string[] => unfinished(new Spec('', 'active', version));
  const wasFinished = [versions.ours, versions.theirs].some((version) => openIn(version).length === 0);
  return { isClean: conflicts === 0, renumbered: changes, open: openIn(document), wasFinished };
}
