import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isFile } from '../platform/files.ts';
import { listFiles } from '../platform/git.ts';
import type { Project } from './project.ts';

const prose = /\.(?:md|mdx|markdown|rst|adoc|txt)$|(?:^|\/)readme$/i;
const notProse =
  /(?:^|\/)(?:CMakeLists|requirements[^/]*|constraints|robots|meson_options)\.txt$|(?:^|\/)(?:fixtures|testdata|node_modules|[^/]+\.(?:egg|dist)-info)\//i;

/** Legal notices, lists of names, and the documents of tests and of other people's code. */
const sideMatter =
  /(?:^|\/)(?:licen[cs]e|copying|notice|authors|contributors|code_of_conduct)[^/]*$|(?:^|\/)(?:tests?|vendor|third[-_]party)\//i;

function rank(path: string): number {
  if (sideMatter.test(path)) return 100 + path.split('/').length;
  if (/^readme/i.test(path)) return 0;

  const depth = path.split('/').length;
  return /^docs?\//i.test(path) ? 1 + depth / 100 : depth;
}

function isDoc(path: string): boolean {
  return prose.test(path) && !notProse.test(path);
}

/** The project's Markdown and text documents, the top folder's first, then the manual, and side matter last. */
export async function listDocs(project: Project): Promise<string[]> {
  const { root } = project;
  const docs = new Set((await listFiles(project)).filter(isDoc));

  // A link counts only when it leads to another of the documents.
  const isReadable = (path: string): boolean => {
    const real = isFile(join(root, path)) && realpathSync.native(join(root, path));
    return real !== false && docs.has(relative(root, real));
  };
  return [...docs].filter(isReadable).sort((a, b) => rank(a) - rank(b) || (a < b ? -1 : 1));
}
