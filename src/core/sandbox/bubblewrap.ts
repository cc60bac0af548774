import { existsSync, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { FoundryError } from '../../platform/errors.ts';
import type { Layout } from './layout.ts';
import type { Loan } from './packages.ts';
import { foldersAbove, holds, namesIn } from './paths.ts';

const namespaces = '--unshare-all --die-with-parent --new-session --cap-drop ALL';
const basics = '--proc /proc --dev /dev --tmpfs /tmp --dir /tmp/home --setenv HOME /tmp/home';

/** Bubblewrap takes 9,000, the command included. Its own refusal would pass for a failing check. */
const mostArguments = 8_900;

/** Tools write these inside `node_modules`. They get empty ones that last for the run. */
const caches = ['.cache', '.tmp', '.vite', '.vite-temp'];

const readOnly = (source: string, target = source): string[] => ['--ro-bind', source, target];

/** Sorted, so that a folder is mounted before what lies in it. */
function showOutside({ readable, emptied }: Layout): string[] {
  const paths = [...new Set([...readable, ...emptied])].sort();
  return paths.flatMap((path) => (readable.includes(path) ? readOnly(path) : ['--tmpfs', path]));
}

function lend({ source, target }: Loan): string[] {
  const present = caches.filter((name) => existsSync(join(source, name)));
  const scratch = (names: string[]): string[] => names.flatMap((name) => ['--tmpfs', join(target, name)]);

  const lacksViteCache = existsSync(join(source, 'vite')) && !present.includes('.vite-temp');
  if (!lacksViteCache) return [...readOnly(source, target), ...scratch(present)];

  // Vite fails without its cache, and no mount point can be made in a read-only folder, so this one is rebuilt.
  const entries = namesIn(source)
    .filter((name) => !caches.includes(name))
    .flatMap((name) => {
      const [from, to] = [join(source, name), join(target, name)];
      return lstatSync(from).isSymbolicLink() ? ['--symlink', readlinkSync(from), to] : readOnly(from, to);
    });
  return ['--tmpfs', target, ...entries, ...scratch(caches), '--remount-ro', target];
}

/** A mount point cannot be renamed, so a locked path cannot be swapped by moving a folder above it. */
function pinFolders({ workspace, locked }: Layout): string[] {
  const above = locked
    .flatMap(foldersAbove)
    .filter((folder) => folder !== workspace && holds(workspace, folder));
  return [...new Set(above)].sort().flatMap((folder) => ['--bind', folder, folder]);
}

/** An editable Python install names the checkout's folders. Inside, those names lead to the workspace's. */
function redirectCheckout({ workspace, checkout, readable, loans }: Layout): string[] {
  if (loans.length === 0) return [];

  const mounted = [workspace, ...readable, ...loans.map(({ source }) => source)];
  const isFree = (path: string): boolean =>
    !mounted.some((other) => holds(path, other) || holds(other, path));

  return readdirSync(workspace, { withFileTypes: true })
    .filter((entry) => (entry.isDirectory() || entry.name.endsWith('.py')) && !entry.name.startsWith('.'))
    .filter(({ name }) => isFree(join(checkout, name)))
    .flatMap(({ name }) => ['--symlink', join(workspace, name), join(checkout, name)]);
}

export function bubblewrapArguments(layout: Layout): string[] {
  const { workspace, locked, loans } = layout;

  const args = [
    ...`${namespaces} ${basics}`.split(' '),
    ...showOutside(layout),
    // The scripts of a Python environment name their interpreter by its first place.
    ...loans.flatMap(({ source }) => readOnly(source)),
    ...redirectCheckout(layout),
    ...['--bind', workspace, workspace],
    ...pinFolders(layout),
    ...locked.flatMap((path) => readOnly(path)),
    ...loans.flatMap(lend),
    ...['--chdir', workspace, '--remount-ro', '/', '--'],
  ];
  if (args.length <= mostArguments) return args;

  const message =
    'Frozen paths, the folders above them and packages take more mounts than Bubblewrap allows.';
  throw new FoundryError('LIMIT_EXCEEDED', message, 'Keep tests in fewer folders, or apart from the code.');
}
