import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, readText } from '../../../platform/files.ts';

/** The project's files, by their paths from its root. */
export interface Files {
  /** Undefined when there is no such file. */
  read: (path: string) => string | undefined;
  /** The names in a folder. */
  list: (folder: string) => string[];
}

export function filesOf(root: string): Files {
  return {
    read: (path) => readText(join(root, path)),
    list: (folder) => ifPresent(() => readdirSync(join(root, folder)).sort()) ?? [],
  };
}

export interface Step {
  recipe: string;
  command: string;
  /** What to add to the command so that it takes the recipe's arguments. */
  passing?: string;
  /** A recipe that must run first. */
  needs?: string;
  /** What the command is known to run, which the gate could not see from the justfile. */
  hidden?: string;
  /** What it writes besides its system's folder, as lines of `.gitignore`. */
  outputs?: string[];
  /** What the user should know before running it. */
  note?: string;
}

export const rest = ' "$@"';

export function plain(commands: Record<string, string>): Step[] {
  return Object.entries(commands).map(([recipe, line]) => ({
    recipe,
    command: line.replace(rest, ''),
    passing: line.endsWith(rest) ? rest : undefined,
  }));
}

export function firstPresent({ read }: Files, paths: string[]): string | undefined {
  return paths.find((path) => read(path) !== undefined);
}
