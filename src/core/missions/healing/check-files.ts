import { join, relative, resolve } from 'node:path';
import { isInside, readText } from '../../../platform/files.ts';
import { tryParseJson } from '../../../platform/json.ts';
import { Reader } from '../../gate/reading.ts';
import type { Justfile } from '../../recipes/justfile.ts';
import { workingFolders } from '../../recipes/working-folders.ts';
import { conventions } from '../../testing/conventions.ts';
import { scriptsIn } from '../../testing/package-script.ts';
import { makeCommands } from './make-commands.ts';

const testFolder =
  /(?:^|\/)(?:(?:[^/]+[._-]|unit)?tests?|tests?[_-]?(?:data|suite|cases)|specs?|e2e|acceptance|fixtures|golden|expected|snapshots|__(?:tests|mocks|snapshots)__)\//i;
const testName =
  /(?:^|[/._-])(?:tests?|spec)(?:[._-][^/]*)?\.\w+$|[a-z]Tests?\.\w+$|(?:^|\/)(?:(?:run|unit|self)tests?\.\w+|check(?:_\w+)?\.(?:c|cc|cpp))$|\.(?:snap|feature|bats|golden|expected|t)$/;

/** Files that runners, linters and build tools read unasked, by name. */
const steering = new RegExp(
  `(?:^|/)(?:${String.raw`\.?justfile .*\.just (?:gnu)?makefile .*\.mk cmakelists\.txt .*\.cmake meson\.build
  package\.json \.npmrc node_modules/.* __mocks__/.* [jt]sconfig.*\.json deno\.jsonc? bunfig\.toml \.?biome\.jsonc?
  (?:jest|vitest|vite|babel|karma|playwright|cypress|ava|eslint|node)\.(?:config|conf|setup|workspace)\..*
  \.(?:mocha|babel|eslint|nyc|c8|coverage|tap)rc.* \.eslintignore \.env
  conftest\.py (?:site|user)customize\.py (?:pytest|unittest)(?:\.py|/.*) pyproject\.toml setup\.cfg noxfile\.py
  \.?(?:pytest|tox|mypy|ruff)\.(?:ini|toml) cargo\.toml \.cargo/.* build\.rs go\.(?:mod|work) \.golangci\..*
  pom\.xml (?:build|settings)\.gradle.* rakefile \.rspec phpunit\.xml.*`
    .split(/\s+/)
    .join('|')})$`,
  'i',
);

/** A program's name, or the script that an interpreter is given, unless that is only checked for syntax. */
const startedFile =
  /(?:^|[;&|(])\s*(?:\w+=\S*\s+)*(?:(?:exec|env|npx|uv run)\s+)*(?:(?:(?:ba|z|da)?sh|node|tsx|python[\d.]*|ruby|perl|source|\.)\s+(?:(?:--import|--require|-r)[ =]([\w./-]+)\s+|(?!--check|-[cn]\s)-\S+\s+)*)?["']?([\w./-]+)/gm;

/** Whether a file is a test, or decides which tests run, going by its path. */
export function isCheckFile(path: string): boolean {
  return (
    [testFolder, testName, steering].some((pattern) => pattern.test(path)) ||
    conventions.some(({ named }) => named?.test(path))
  );
}

/** Whether a file can change the outcome of checks merely by being there. */
export function steersChecks(path: string): boolean {
  return steering.test(path);
}

/** Rust keeps unit tests at the end of the file that they test. */
export function inlineTests(source: string): string {
  return source.match(/#\[(?:cfg\(test\)|(?:\w+::)*test)\].*/s)?.[0] ?? '';
}

/** The scripts of package.json that are checks by their name, or that one of `commands` names. */
function packageScripts(root: string, commands: string): string[] {
  const manifest = isInside(root, 'package.json') && tryParseJson(readText(join(root, 'package.json')) ?? '');
  const scripts = Object.entries(scriptsIn(manifest));
  const words = /\b(?:npm|pnpm|yarn|bun|run-[sp])\b|--run\b/.test(commands)
    ? commands.split(/[\s;&|"']+/)
    : [];

  return scripts
    .filter(([name]) => /test|lint|check/.test(name) || words.includes(name))
    .map(([, script]) => String(script));
}

/** The files among `tracked` that the named recipes are made of, or start as scripts. */
export function filesBehind(
  root: string,
  justfile: Justfile,
  names: string[],
  tracked: Set<string>,
): string[] {
  const reader = new Reader(justfile);
  const recipes = new Set(names.map((name) => justfile.named(name)));
  const folders = new Set([root]);
  const scripts = new Set<string>();

  for (const recipe of recipes) {
    const { commands, links } = reader.read(recipe);
    for (const command of commands) scripts.add(command);
    for (const { target } of links) recipes.add(target);
    for (const folder of workingFolders(root, justfile, recipe)) folders.add(folder);
  }

  const found = [...justfile.sources.texts.keys()].map((path) => relative(root, path));
  for (const script of scripts) {
    for (const next of [...packageScripts(root, script), ...makeCommands(root, script, tracked)])
      scripts.add(next);

    const words = [...script.matchAll(startedFile)].flatMap(([, ...groups]) => groups.filter(Boolean));
    const paths = words.flatMap((word) =>
      [...folders].map((folder) => relative(root, resolve(folder, word))),
    );

    for (const path of paths.filter((each) => tracked.has(each) && isInside(root, each))) {
      const text = readText(join(root, path)) ?? '';
      found.push(path);
      if (path.endsWith('.sh') || /^#!.*sh\b/.test(text)) scripts.add(text);
    }
  }
  return found.filter((path) => tracked.has(path));
}
