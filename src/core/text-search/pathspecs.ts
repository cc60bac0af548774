import { resolveInside } from '../../platform/files.ts';
import { escapeRegExp } from '../../platform/text.ts';

/** Patterns for paths from the project's root, each cut at its slashes. */
export interface Glob {
  patterns: string[][];
  negated: boolean;
}

/** A glob as agents write it: `*.c` and `src` match at any depth, `{a,b}` is either, and `!` excludes. */
export function parseGlob(root: string, glob: string): Glob {
  const [, negated, before = '', choices, after = ''] = glob.match(/^(!?)([^{]*)(?:\{([^}]*)\})?(.*)/s) ?? [];

  const patterns = (choices?.split(',') ?? ['']).flatMap((choice) => {
    const written = (before + choice + after).replace(/^\.\/|\/$/g, '');
    const path = resolveInside(root, written).slice(root.length + 1) || '*';
    const anywhere = written.includes('/') ? path : `**/${path}`;
    return [anywhere, `${anywhere}/**`].map((each) => each.split('/'));
  });
  return { patterns, negated: negated === '!' };
}

function fitsName(pattern: string, name: string): boolean {
  const source = pattern.split(/\*+/).map((part) => part.split('?').map(escapeRegExp).join('.'));
  return new RegExp(`^${source.join('.*')}$`).test(name);
}

/** What is left of a pattern once it has entered a folder. */
function inside([first, ...rest]: string[], folder: string): string[][] {
  if (first === '**') return [[first, ...rest], ...inside(rest, folder)];
  return first !== undefined && rest.length > 0 && fitsName(first, folder) ? [rest] : [];
}

/** The glob's pathspecs for git run in the folder `prefix`, or undefined when it matches nothing there. */
export function pathspecsIn(prefix: string, glob: Glob | undefined): string[] | undefined {
  if (!glob) return [];

  let { patterns } = glob;
  for (const folder of prefix.split('/').slice(0, -1)) {
    patterns = patterns.flatMap((pattern) => inside(pattern, folder));
  }

  if (patterns.length === 0 && !glob.negated) return undefined;
  return patterns.map((pattern) => `:(glob${glob.negated ? ',exclude' : ''})${pattern.join('/')}`);
}
