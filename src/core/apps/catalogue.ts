import { basename, dirname, join, normalize } from 'node:path';
import { FoundryError } from '../../platform/errors.ts';
import { isFile, isInside, readText } from '../../platform/files.ts';
import { listFiles } from '../../platform/git.ts';
import { suggest } from '../../platform/nearest.ts';
import { clip, quoted } from '../../platform/text.ts';
import type { Project } from '../project.ts';

export interface App {
  /** The folder's name, or the id when two apps share that. */
  name: string;
  /** The path joined by `::`. */
  id: string;
  path: string;
  system: string;
  buildFile: string;
  /** Relative to the app. */
  files: string[];
}

/** Build systems by the file that marks them, most specific first, and where each keeps a description. */
const buildSystems: { system: string; file: string; description?: RegExp }[] = [
  { system: 'zephyr', file: 'prj.conf' },
  { system: 'platformio', file: 'platformio.ini', description: /^description\s*=\s*(.+)/m },
  { system: 'cargo', file: 'Cargo.toml', description: /^description\s*=\s*["'](.+)["']/m },
  { system: 'cmake', file: 'CMakeLists.txt', description: /\bDESCRIPTION\s+"([^"]+)"/ },
  { system: 'npm', file: 'package.json', description: /"description"\s*:\s*"((?:[^"\\]|\\.)+)"/ },
  { system: 'make', file: 'Makefile' },
  { system: 'make', file: 'makefile' },
  { system: 'make', file: 'GNUmakefile' },
];

const ownSource = /^(?:(?:src|main|source)\/)?[^/]+\.(?:c|cc|cpp|cxx|s|rs|go|ino|[cm]?[jt]sx?|py|zig)$/i;
export const entryFile = /^(?:(?:src|main|source)\/)?(?:main|index|app|lib)\.\w+$/;

/** A file of the project, unless a link takes it outside. */
function readOwn({ root }: Project, path: string): string | undefined {
  return isInside(root, path) ? readText(join(root, path)) : undefined;
}

/** The apps in `folder`. One with a build file but no sources of its own only gathers the apps below it. */
function appsIn(project: Project, folder: string, files: string[], isTop: boolean): Omit<App, 'name'>[] {
  const marked = buildSystems.find(
    ({ file }) => files.includes(file) && isFile(join(project.root, folder, file)),
  );
  const self = marked && [
    { id: folder.replaceAll('/', '::'), path: folder, system: marked.system, buildFile: marked.file, files },
  ];
  if (self && !isTop && files.some((file) => ownSource.test(file))) return self;

  const children = new Map<string, string[]>();
  for (const file of files) {
    const [, child, rest] = file.match(/^([^/]+)\/(.*)/s) ?? [];
    if (!child || !rest || /^(?:src|main|components|node_modules)$/.test(self ? child : '')) continue;
    if (!children.get(child)?.push(rest)) children.set(child, [rest]);
  }

  const below = [...children].flatMap(([child, inner]) => appsIn(project, join(folder, child), inner, false));
  return below.length > 0 && !(self && files.some((file) => entryFile.test(file))) ? below : (self ?? []);
}

export async function listApps(project: Project): Promise<App[]> {
  const folders = project.settings.apps.folders
    .filter((folder) => isInside(project.root, folder))
    .map((folder) =>
      normalize(`${folder}/`)
        .toLowerCase()
        .replace(/^\.\/$/, ''),
    );
  const hints = folders.map((folder) => `:(icase,literal)${folder}`);

  const byTop = new Map<string, string[]>();
  for (const file of folders.length > 0 ? await listFiles(project, hints) : []) {
    const { length } = folders.find((folder) => file.toLowerCase().startsWith(folder)) ?? { length: -1 };
    const top = dirname(`${file.slice(0, length)}x`);
    if (length >= 0 && !byTop.get(top)?.push(file.slice(length))) byTop.set(top, [file.slice(length)]);
  }

  const apps = [...byTop].flatMap(([top, files]) => appsIn(project, top, files, true));
  const nameOf = ({ path }: { path: string }): string => basename(join(project.root, path));
  const uses = new Map<string, number>();
  for (const app of apps) uses.set(nameOf(app), (uses.get(nameOf(app)) ?? 0) + 1);

  return apps
    .map((app) => ({ name: uses.get(nameOf(app)) === 1 ? nameOf(app) : app.id, ...app }))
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
  const found =
    declared.find(Boolean) ??
    find(
      app.files.find((file) => entryFile.test(file)),
      /[@\\]brief[ \t]+(.+?)[ \t]*(?:\*\/|$)/m,
    ) ??
    readmeOf(project, app)?.match(/^\p{L}.*$(?!\n[=#*-]{3})/mu)?.[0];
  return found && clip(found.trim(), 160);
}
