import { basename, join, normalize } from 'node:path';
import { groupBy } from '../../platform/collections.ts';
import { FoundryError } from '../../platform/errors.ts';
import { isFile, isInside } from '../../platform/files.ts';
import { listFiles } from '../../platform/git.ts';
import { suggest } from '../../platform/nearest.ts';
import { quoted } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { buildSystems, entryFile } from './build-files.ts';

export interface App {
  /** The folder's name, or the id when two apps share that. */
  name: string;
  /** The path joined by `::`. */
  id: string;
  path: string;
  system: string;
  /** Relative to the app. */
  files: string[];
}

const source = /\.(?:c|cc|cpp|cxx|s|rs|go|ino|[cm]?[jt]sx?|py|zig)$/i;

function hasSources(files: string[]): boolean {
  return files.some((file) => source.test(file));
}

/** The apps in `folder`. One with a build file but no sources of its own only gathers the apps below it. */
function appsIn(project: Project, folder: string, files: string[], isTop: boolean): Omit<App, 'name'>[] {
  const marked = buildSystems.find(
    ({ file }) => files.includes(file) && isFile(join(project.root, folder, file)),
  );
  const self = marked && [{ id: folder.replaceAll('/', '::'), path: folder, system: marked.system, files }];
  const nearby = files.filter((file) => /^(?:(?:src|main|source)\/)?[^/]+$/.test(file));
  if (self && (isTop ? nearby.some((file) => entryFile.test(file)) : hasSources(nearby))) return self;

  const isOwn = (child: string): boolean =>
    Boolean(self) && /^(?:src|main|components|node_modules)$/.test(child);
  const below = [...groupBy(files, (file) => file.slice(0, file.indexOf('/') + 1))]
    .filter(([child]) => child !== '' && !isOwn(child.slice(0, -1)))
    .flatMap(([child, inner]) => appsUnder(project, folder, child, inner));
  if (!self || below.length === 0) return self ?? below;
  if (isTop) return below;

  // Sources deeper down, as in Core/Src, make it an app too, and a build file without any is only a part of it.
  const own = files.filter((file) => !below.some(({ path }) => join(folder, file).startsWith(`${path}/`)));
  return hasSources(own) ? [...self, ...below.filter((app) => hasSources(app.files))] : below;
}

/** The apps in `child`, a path that ends in a slash and begins each of `files`. */
function appsUnder(project: Project, parent: string, child: string, files: string[]): Omit<App, 'name'>[] {
  const inner = files.map((file) => file.slice(child.length));
  return appsIn(project, join(parent, child.slice(0, -1)), inner, parent === '');
}

export async function listApps(project: Project): Promise<App[]> {
  const folders = project.settings.apps.folders
    .filter((folder) => isInside(project.root, folder))
    .map((folder) =>
      normalize(`${folder}/`)
        .toLowerCase()
        .replace(/^\.\/$/, ''),
    );

  const topOf = (file: string): string | undefined => {
    const folder = folders.find((each) => file.toLowerCase().startsWith(each));
    return folder === undefined ? undefined : file.slice(0, folder.length);
  };
  const byTop = groupBy(folders.length > 0 ? await listFiles(project, folders) : [], topOf);

  const apps = [...byTop].flatMap(([top, files]) =>
    top === undefined ? [] : appsUnder(project, '', top, files),
  );
  const nameOf = ({ path }: { path: string }): string => basename(join(project.root, path));
  const namesakes = groupBy(apps, nameOf);

  return apps
    .map((app) => ({ name: namesakes.get(nameOf(app))?.length === 1 ? nameOf(app) : app.id, ...app }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The one app that `wanted` names, by its name, id or path or the end of one. */
export function findApp(project: Project, apps: App[], wanted: string): App {
  const path = wanted.replaceAll('::', '/').replace(/^\.\/|\/$/g, '');
  const ways = [
    (app: App) => app.path === path || app.name === wanted,
    (app: App) => app.path.endsWith(`/${path}`),
    (app: App) => `/${app.path}`.toLowerCase().endsWith(`/${path.toLowerCase()}`),
  ];

  const [app, ...others] = ways.map((fits) => apps.filter(fits)).find(({ length }) => length > 0) ?? [];
  if (app && others.length === 0) return app;

  if (app) {
    const ids = [app, ...others].map(({ id }) => id);
    throw new FoundryError('VALIDATION_ERROR', `${quoted(wanted)} fits several apps.`, suggest('', ids));
  }
  const names = apps.map(({ name }) => name);
  const where = `No folder under ${project.settings.apps.folders.join(', ')} has a build file; set apps.folders.`;
  throw new FoundryError(
    'NOT_FOUND',
    `There is no app ${quoted(wanted)}.`,
    apps.length > 0 ? suggest(wanted, names) : where,
  );
}
