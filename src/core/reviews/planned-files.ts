import { isAbsolute, normalize, relative } from 'node:path';
import type { SpecNode } from '../specs/nodes.ts';
import { pathsOf, withoutPattern } from '../specs/planned-paths.ts';

/** A path as git lists it, however it was typed. */
export function projectPath(root: string, typed: string): string {
  const path = typed.trim().replaceAll('\\', '/');
  return normalize(isAbsolute(path) ? relative(root, path) : path).replace(/\/$/, '');
}

/** The files and folders that a node plans to change. */
export function plannedPaths(root: string, node: SpecNode): string[] {
  return pathsOf(node).map((path) => withoutPattern(projectPath(root, path)));
}

/** The file itself, then each folder above it. */
export function placesOf(file: string): string[] {
  const parts = file.split('/');
  return [...parts.map((_, index) => parts.slice(0, parts.length - index).join('/')), '.'];
}

/** A test of whether a file is one of `paths`, or lies under one. */
export function within(paths: Iterable<string>): (file: string) => boolean {
  const places = new Set(paths);
  return (file) => placesOf(file).some((place) => places.has(place));
}

/** Like `within`, but a folder above one of `paths` counts too. Git names a submodule for the files in it. */
export function overlapping(paths: string[]): (path: string) => boolean {
  const above = new Set(paths.flatMap(placesOf));
  const isWithin = within(paths);
  return (path) => above.has(path) || isWithin(path);
}
