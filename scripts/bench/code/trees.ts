import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from '../../../tests/support/repository.ts';

type Source = { debian: string; folder: string } | { npm: string; folder: string };

export interface Tree {
  language: string;
  extensions: RegExp;
  sources: Source[];
}

/** None of these was used to develop the scanner. */
export const trees: Tree[] = [
  {
    language: 'C',
    extensions: /\.c$/,
    sources: [{ debian: 'binutils-source', folder: '/(?:bfd|binutils|ld|libiberty)/' }],
  },
  {
    language: 'C++',
    extensions: /\.(?:cc|h)$/,
    sources: [
      { debian: 'binutils-source', folder: '/gold/' },
      { debian: 'libeigen3-dev', folder: '/eigen3/Eigen/src/' },
    ],
  },
  {
    language: 'TypeScript',
    extensions: /\.ts$/,
    sources: [
      { npm: 'mobx@6.13.5', folder: '/package/src/' },
      { npm: '@trpc/server@10.45.2', folder: '/package/src/' },
      { npm: '@apollo/server@4.11.0', folder: '/package/src/' },
    ],
  },
  {
    language: 'JavaScript',
    extensions: /\.js$/,
    sources: [{ npm: 'webpack@5.95.0', folder: '/package/lib/' }],
  },
  { language: 'Python', extensions: /\.py$/, sources: [{ debian: 'python3-django', folder: '/django/' }] },
  {
    language: 'Go',
    extensions: /\.go$/,
    sources: [
      { debian: 'golang-1.19-src', folder: '/src/(?:crypto|encoding|go|net|os|runtime)/(?!.*testdata)' },
    ],
  },
  {
    language: 'Rust',
    extensions: /\.rs$/,
    sources: [
      { debian: 'librust-hyper-dev', folder: '/' },
      { debian: 'librust-rayon-dev', folder: '/' },
      { debian: 'librust-serde-json-dev', folder: '/' },
    ],
  },
];

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

/** Unpacks a package under `.tools/`, once. Nothing is installed or run. */
function fetched(source: Source): string {
  const name = 'debian' in source ? source.debian : source.npm;
  const folder = join(checkout, '.tools/code-trees', name.replace('/', '-'));
  if (existsSync(folder)) return folder;

  const cwd = `${folder}.partial`;
  const run = (program: string, ...args: string[]): unknown =>
    execFileSync(program, args, { cwd, stdio: 'pipe' });
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });

  if ('debian' in source) {
    run('apt-get', 'download', name);
    run('dpkg-deb', '--extract', readdirSync(cwd)[0] ?? '', '.');
  } else {
    run('npm', 'pack', '--ignore-scripts', name);
  }
  for (const archive of filesUnder(cwd).filter((path) => /\.(?:tgz|tar\.xz)$/.test(path))) {
    run('tar', '--no-same-owner', '-xf', archive);
  }

  renameSync(cwd, folder);
  return folder;
}

/** The tree's files, by path. */
export function filesOf({ extensions, sources }: Tree): [path: string, bytes: Buffer][] {
  return sources.flatMap((source, index) => {
    const folder = fetched(source);
    const wanted = new RegExp(source.folder);

    return filesUnder(folder)
      .map((path) => path.slice(folder.length))
      .filter((path) => extensions.test(path) && wanted.test(path))
      .map((path): [string, Buffer] => [`${index}${path}`, readFileSync(folder + path)]);
  });
}
