import { dirname, join, resolve } from 'node:path';
import { FoundryError } from '../../platform/errors.ts';
import { quoted } from '../../platform/text.ts';
import { holds, namesIn, outermost, realPath } from './paths.ts';

/** Each path is a mount, and Bubblewrap's time grows with the square of their number. */
const manyPaths = 100;
const mostPaths = 1_500;

/** Replaces the files of a folder by the folder, wherever all of them are frozen. */
function byFolder(paths: string[], workspace: string): string[] {
  const frozen = new Set(paths);
  const whole = [...new Set(paths.map(dirname))].filter(
    (folder) => folder !== workspace && namesIn(folder).every((name) => frozen.has(join(folder, name))),
  );
  return whole.length === 0 ? paths : byFolder(outermost([...paths, ...whole]), workspace);
}

/** The real paths to lock. A link's target is locked in its place, unless that would show what is outside. */
export function frozenPaths(workspace: string, given: readonly string[]): string[] {
  const stray = given.find((path) => !holds(workspace, resolve(workspace, path)));
  if (stray !== undefined) {
    const message = `The frozen path ${quoted(stray)} is outside the workspace.`;
    throw new FoundryError('OUTSIDE_PROJECT', message, 'Give paths relative to the workspace.');
  }

  const real = given.flatMap((path) => realPath(resolve(workspace, path)) ?? []);
  const inside = outermost(real.filter((path) => holds(workspace, path)));
  const paths = inside.length > manyPaths ? byFolder(inside, workspace) : inside;
  if (paths.length <= mostPaths) return paths;

  const message = `${paths.length} separate paths are frozen, and the sandbox can lock ${mostPaths}.`;
  throw new FoundryError('LIMIT_EXCEEDED', message, 'Freeze whole folders instead of their files.');
}
