import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ifPresent, isFile, readText } from '../../platform/files.ts';

/** The justfile in `folder`, by just's own rule for names. */
export function justfileIn(folder: string): string | undefined {
  const names = ifPresent(() => readdirSync(folder)) ?? [];
  return names
    .filter((name) => /^\.?justfile$/i.test(name))
    .map((name) => join(folder, name))
    .find(isFile);
}

export interface Sources {
  /** The text of the justfile and of everything that it imports or mounts, by path. */
  texts: Map<string, string>;
  /** False when a path is computed or escaped, so that an edit behind it would go unseen. */
  complete: boolean;
}

const reference = /^(?:import\??(?=[ \t]*x?['"\\])|mod\??[ \t]+([\w-]+)(?![^\n'"#]*:))[ \t]*(.*)/gm;
const plainPath = /^(?:'([^'~][^']*)'|"([^"~\\][^"\\]*)")/;

/** The files that a module may be in, given the path written for it or else its name. */
function moduleFiles(path: string, isWritten: boolean): (string | undefined)[] {
  const file = isWritten ? path : `${path}.just`;
  return [file, join(path, 'mod.just'), justfileIn(path)];
}

/** Reads what a dump depends on. The dump does not name imported files, so they are found in the text. */
export function readSources(justfile: string): Sources {
  const sources: Sources = { texts: new Map(), complete: true };
  const pending = new Set([justfile]);

  for (const file of pending) {
    const text = readText(file);
    if (text === undefined) continue;
    sources.texts.set(file, text);

    for (const [, module, rest = ''] of text.matchAll(reference)) {
      const [, single, double] = rest.match(plainPath) ?? [];
      const written = single ?? double;
      if (!written && (!module || !/^\s*(#|$)/.test(rest))) sources.complete = false;

      const path = resolve(dirname(file), written ?? module ?? '');
      for (const next of module ? moduleFiles(path, written !== undefined) : [path])
        if (next) pending.add(next);
    }
  }
  return sources;
}

export function sameSources(before: Sources, now: Sources): boolean {
  if (!before.complete || before.texts.size !== now.texts.size) return false;
  return [...now.texts].every(([file, text]) => before.texts.get(file) === text);
}
