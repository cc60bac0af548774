import { chmodSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { build, type Plugin, transform } from 'esbuild';
import { replaceFile } from '../src/platform/replace-file.ts';
import { catalogue } from '../src/tools/catalogue.ts';

/*
 * Start-up loads only what answers `tools/list`: the catalogue is inlined as data, and each dynamic import
 * becomes a chunk. esbuild splits only ES modules, so the chunks are then turned into CommonJS, which Node
 * starts several milliseconds sooner.
 */

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');

const inlineCatalogue: Plugin = {
  name: 'inline-catalogue',
  setup(bundler) {
    const contents = `export const catalogue = JSON.parse(${JSON.stringify(JSON.stringify(catalogue))});`;
    bundler.onLoad({ filter: /src\/tools\/catalogue\.ts$/ }, () => ({ contents }));
  },
};

/** The War Room's page becomes text in its chunk, so a running server's page always fits its API. */
const inlinePage: Plugin = {
  name: 'inline-page',
  setup(bundler) {
    bundler.onLoad({ filter: /src\/war-room\/page\// }, async ({ path }) => {
      const { outputFiles } = await build({
        entryPoints: [path],
        bundle: true,
        minify: true,
        format: 'esm',
        loader: { '.html': 'copy', '.svg': 'copy' },
        outdir: dist,
        write: false,
      });
      return { contents: outputFiles[0]?.text, loader: 'text' };
    });
  },
};

/** esbuild groups modules by who can reach them. Once every chunk reaches the entry, start-up is one chunk. */
const oneStartUpChunk: Plugin = {
  name: 'one-start-up-chunk',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import'
        ? { path: relative(root, join(resolveDir, path)), namespace: 'chunk' }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'chunk' }, ({ path }) => ({
      contents: `import './src/main.ts'; export * from './${path}';`,
      resolveDir: root,
    }));
  },
};

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: ['src/main.ts'],
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  outdir: dist,
  outExtension: { '.js': '.cjs' },
  plugins: [oneStartUpChunk, inlineCatalogue, inlinePage],
  write: false,
});

const isEntry = ({ path }: { path: string }): boolean => basename(path) === 'main.cjs';

// The entry goes last, so that a server that starts meanwhile finds every chunk that it names. Chunks of
// earlier builds stay until the package is packed, because a running server may yet load them.
for (const file of outputFiles.toSorted((a, b) => Number(isEntry(a)) - Number(isEntry(b)))) {
  // Only chunks are required. A plugin is an ES module, which needs the real `import`.
  const text = file.text.replace(
    /\bimport\(("\.\/[^"]+\.cjs")\)/g,
    'Promise.resolve().then(() => require($1))',
  );
  const { code } = await transform(text, { format: 'cjs' });
  replaceFile(file.path, code, { durable: false });
}

chmodSync(join(dist, 'main.cjs'), 0o755);
