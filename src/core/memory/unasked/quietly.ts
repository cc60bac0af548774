import { toFoundryError } from '../../../platform/errors.ts';
import type { Project } from '../../project.ts';

/** Runs `work` if the memory toolset is served. Nobody asked for it, so its failure must not become theirs. */
export async function quietly<Result>(
  project: Project,
  work: () => Promise<Result> | Result,
): Promise<Result | undefined> {
  try {
    return project.settings.toolsets.includes('memory') ? await work() : undefined;
  } catch (error) {
    console.error(`Memory was left out. ${toFoundryError(error).prose}`);
    return undefined;
  }
}
