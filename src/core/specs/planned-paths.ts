import { dirname } from 'node:path';
import { textsOf } from './format.ts';
import type { SpecNode } from './nodes.ts';

/** The paths that a node plans to change, as typed. People also write several in one text, as `a.ts, b.ts`. */
export function pathsOf({ metadata }: SpecNode): string[] {
  const paths = textsOf(metadata.file_path).flatMap((text) => text.split(/[;,\n]/));
  return paths.map((path) => path.trim().replaceAll('\\', '/')).filter(Boolean);
}

/** A pattern stands for the whole folder in which it begins. */
export function withoutPattern(path: string): string {
  const star = path.indexOf('*');
  return star < 0 ? path : dirname(path.slice(0, star + 1));
}
