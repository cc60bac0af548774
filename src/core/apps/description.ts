import { join } from 'node:path';
import { isInside, readText } from '../../platform/files.ts';
import { clip } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { buildSystems, entryFile } from './build-files.ts';
import type { App } from './catalogue.ts';

const brief = /[@\\]brief[ \t]+(\S.*?)(?:\*\/|$)/m;
const proseLine = /^\p{L}.*$(?!\n[=#*-]{3})/mu;

/** A file of the project, unless a link takes it outside. */
function readOwn({ root }: Project, path: string): string | undefined {
  return isInside(root, path) ? readText(join(root, path)) : undefined;
}

export function readmeOf(project: Project, { path, files }: App): string | undefined {
  const readme = files.find((file) => /^readme(\.\w+)?$/i.test(file));
  return readme && readOwn(project, join(path, readme))?.replaceAll('\r\n', '\n');
}

/** From the build file, else the `@brief` of the entry file, else the README's first line of prose. */
export function describeApp(project: Project, app: App): string | undefined {
  const find = (file: string | undefined, pattern: RegExp): string | undefined =>
    file && app.files.includes(file)
      ? readOwn(project, join(app.path, file))?.match(pattern)?.[1]
      : undefined;

  const declared = buildSystems.map(({ file, description }) => description && find(file, description));
  const entry = app.files.find((file) => entryFile.test(file));
  const found = declared.find(Boolean) ?? find(entry, brief) ?? readmeOf(project, app)?.match(proseLine)?.[0];
  return found && clip(found.trim(), 160);
}
