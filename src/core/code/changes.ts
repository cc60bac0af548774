import { FoundryError } from '../../platform/errors.ts';
import { checkoutsOf } from '../../platform/git.ts';
import type { Project } from '../project.ts';
import { ownFileTest } from '../specs/location.ts';
import { changedFiles, textBefore } from './changed-files.ts';
import { languageOf } from './languages/index.ts';
import { decodeSource, largestSource } from './read-source.ts';
import type { Definition } from './scanner/definitions.ts';
import { SourceFile } from './source-file.ts';
import type { SourceTree } from './source-tree.ts';
import type { Bare, Subject } from './subject.ts';

const mostFiles = 1_000;

/** The name in `#define NAME`, `const name: Type =`, `static int name[] =` and the like. */
const variable =
  /^#\s*define\s+(\w+)|^\s*(?:(?:export|pub\S*)\s+)?(?:const|let|var|static(?: mut)?)\s+([\w$]+)\s*[:=]|^var (\w+)|^(\w+):.*=|^[\w\s*:<>]*?\b(\w+)(?:\[\w*\])*\s*=(?!=)/;

/** The text that is each definition's own, without that of those inside it. The top level's key is undefined. */
function ownTexts(file: SourceFile): Map<Definition | undefined, string> {
  const edges = file.definitions.flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b);
  const texts = new Map<Definition | undefined, string>();
  let start = 0;

  for (const end of [...edges, file.text.length]) {
    const piece = file.text.slice(start, end);
    const owner = file.definitionAt(start);
    const key = owner?.kind === 'namespace' ? undefined : owner;

    if (piece.trim()) texts.set(key, `${texts.get(key) ?? ''}${piece.replace(/^\n+/, '').trimEnd()}\n`);
    start = end;
  }
  return texts;
}

/** The variables and constants that have a line in `text` which `other` lacks. */
function variablesChanged(text = '', other = ''): string[] {
  const kept = new Set(other.split('\n'));
  const nameIn = (line: string): string | undefined =>
    line.slice(0, 200).match(variable)?.slice(1).find(Boolean);
  const names: string[] = [];
  let statement = '';

  for (const line of text.split('\n')) {
    if (/^[^\s{}\])]/.test(line)) statement = line;

    const name = kept.has(line) ? undefined : (nameIn(statement) ?? nameIn(line));
    if (name) names.push(name);
  }
  return names;
}

function compare(before: SourceFile, after: SourceFile): Subject[] {
  const [oldTexts, newTexts] = [ownTexts(before), ownTexts(after)];
  const identity = (file: SourceFile, definition: Definition, text: string): string =>
    `${file.qualifiedName(definition)}\0${text}`;
  const unchanged = new Set(
    [...oldTexts].map(([definition, text]) => definition && identity(before, definition, text)),
  );

  const changed = [...newTexts].flatMap(([definition, text]) =>
    definition && definition.kind !== 'impl' && !unchanged.has(identity(after, definition, text))
      ? { file: after, definition }
      : [],
  );

  const remaining = new Set(after.definitions.map((definition) => after.qualifiedName(definition)));
  const removed = before.definitions
    .filter(
      (each) => !/^(?:test|namespace|impl)$/.test(each.kind) && !remaining.has(before.qualifiedName(each)),
    )
    .map((each): Bare => ({ name: each.name, home: before, isPrivate: before.keepsToItself(each) }));

  const [oldTop, newTop] = [oldTexts.get(undefined), newTexts.get(undefined)];
  const variables = new Set([...variablesChanged(newTop, oldTop), ...variablesChanged(oldTop, newTop)]);

  return [...changed, ...removed, ...[...variables].map((name) => ({ name, home: after }))];
}

/** What differs between HEAD and the working tree. Texts are compared by definition, so a move is no change. */
export async function workingChanges(
  project: Project,
  tree: SourceTree,
): Promise<{ paths: string[]; subjects: Subject[] }> {
  const { signal } = tree.pace;
  const checkouts = await checkoutsOf(project, signal);
  if (checkouts.length === 0) {
    throw new FoundryError(
      'UNAVAILABLE',
      'There is no working diff outside a git repository.',
      'Give a symbol.',
    );
  }

  const lists = await Promise.all(checkouts.map((checkout) => changedFiles(checkout, 'HEAD', signal)));
  const isOwn = ownFileTest(project);
  const changes = lists.flat().filter(({ path }) => !isOwn(path));
  const paths = changes.map(({ path }) => path);
  const subjects: Subject[][] = [];

  const count = paths.filter(languageOf).length;
  if (count > mostFiles) {
    const message = `${count} source files have changed, and the limit is ${mostFiles}.`;
    throw new FoundryError('LIMIT_EXCEEDED', message, 'Give a symbol, or commit or ignore some of them.');
  }

  for (const change of changes) {
    const { path } = change;
    const language = languageOf(path);
    if (!language) continue;

    const text = await textBefore(change, signal);
    if (text.length > largestSource || text.includes('\0')) continue;

    const before = new SourceFile(path, decodeSource(Buffer.from(text)), language);
    subjects.push(compare(before, tree.file(path) ?? new SourceFile(path, '', language)));
  }
  return { paths, subjects: subjects.flat() };
}
