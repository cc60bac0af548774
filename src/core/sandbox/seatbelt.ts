import type { Layout } from './layout.ts';
import { foldersAbove, holds } from './paths.ts';

/** Where macOS keeps what belongs to users. The rest of the disk is the system, which programs must read. */
const personalFolders = ['/Users', '/Volumes', '/private/tmp', '/private/var/folders', '/private/var/root'];

/** The arguments of `sandbox-exec`. The last rule that matches wins. */
export function seatbeltArguments(layout: Layout, scratch: string, home: string | undefined): string[] {
  const { workspace, checkout, readable, locked, loans, port } = layout;
  const parameters: string[] = [];

  // Paths go in as parameters, so that none is ever read as part of the profile.
  const filters = (kind: 'subpath' | 'literal', paths: string[]): string =>
    paths.map((path) => `(${kind} (param "P${parameters.push(path) - 1}"))`).join(' ');

  const hidden = [...personalFolders, checkout, ...layout.emptied, ...(home ? [home] : [])];
  const shown = [workspace, scratch, ...readable, ...loans.map(({ source }) => source)];
  const pinned = [...new Set(locked.flatMap(foldersAbove))].filter((folder) => holds(workspace, folder));

  const profile = [
    '(version 1) (allow default)',
    '(deny network*) (deny appleevent-send) (deny lsopen) (deny job-creation)',
    '(deny signal) (allow signal (target same-sandbox))',
    '(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.pasteboard.1"))',
    port ? `(allow network-bind network-inbound (local ip "localhost:${port}"))` : '',
    port ? `(allow network-outbound (remote ip "localhost:${port}"))` : '',
    `(deny file-read-data ${filters('subpath', hidden)})`,
    `(allow file-read-data ${filters('subpath', shown)})`,
    '(deny file-write*)',
    `(allow file-write* (literal "/dev/null") (subpath "/dev/fd") ${filters('subpath', [workspace, scratch])})`,
    `(deny file-write* ${filters('subpath', [...locked, ...loans.map(({ target }) => target)])})`,
    `(deny file-write-unlink ${filters('literal', pinned)})`,
  ];

  return [...parameters.flatMap((path, index) => ['-D', `P${index}=${path}`]), '-p', profile.join('\n')];
}
