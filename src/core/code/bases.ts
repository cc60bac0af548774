import { addTo, groupBy } from '../../platform/collections.ts';
import type { CodeGraph } from './graph.ts';
import { containerOf, type Definition } from './scanner/definitions.ts';
import { isType } from './scanner/language.ts';
import type { Defined } from './site.ts';
import type { SourceFile } from './source-file.ts';

const modifiers = /^(?:public|protected|private|implements|final|object)$/;

/** Type arguments, strings, and options such as `metaclass=Meta`. */
const notBases = /<[^<>]*>|\[.*?\]|"[^"]*"|'[^']*'|\b\w+\s*=\s*[\w.]+/g;

/** The names after a type's own in its heading, or the trait of a Rust `impl`. */
function basesOf({ file, definition }: Defined): string[] {
  const { kind, name, start, nameStart, signatureEnd } = definition;
  if (kind === 'impl') return file.text.slice(start, nameStart).match(/\w+(?=(?:<.*>)?\s+for\b)/g) ?? [];
  if (!isType(definition) || kind === 'type') return [];

  const heading = file.text.slice(nameStart + name.length, signatureEnd).replace(notBases, '');
  const words = heading.match(/[\w$]+(?![\w$.]|::)/g) ?? [];
  return words.filter((word) => !modifiers.test(word) && !file.language.keywords.has(word));
}

/** Whether `offset` is where a type names what it derives from. */
export function isInHeading(file: SourceFile, offset: number): boolean {
  const around = file.definitionAt(offset);
  return around !== undefined && isType(around) && around.nameStart < offset && offset < around.signatureEnd;
}

/** For each method, the names of the types that its own derives from, at any remove. */
async function ancestorsOf(graph: CodeGraph, methods: Defined[]): Promise<Set<string>[]> {
  const searches = methods.map(({ file, definition }) => {
    const { owner, parent } = definition;
    const next = owner
      ? [containerOf(definition) ?? '']
      : parent
        ? basesOf({ file, definition: parent })
        : [];
    return { family: file.language.family, next, seen: new Set(next) };
  });

  while (searches.some(({ next }) => next.length > 0)) {
    await graph.load(searches.flatMap(({ next }) => next));

    for (const search of searches) {
      const types = search.next.flatMap((name) => graph.named(name));
      const bases = types.filter(({ file }) => file.language.family === search.family).flatMap(basesOf);

      search.next = [...new Set(bases)].filter((name) => !search.seen.has(name));
      for (const name of search.next) search.seen.add(name);
    }
  }
  return searches.map(({ seen }) => seen);
}

/** Constructors override nothing, nor does Go. */
function mayOverride({ file, definition }: Defined): boolean {
  const { folderScope, initializer } = file.language;
  return definition.kind === 'method' && !folderScope && definition.name !== initializer;
}

/** Whether `other` is a method of another type, in the same family of languages. */
function isRival({ file, definition }: Defined, other: Defined): boolean {
  return (
    other.file.language.family === file.language.family &&
    other.definition.kind === 'method' &&
    containerOf(other.definition) !== containerOf(definition)
  );
}

/** The methods of the same name in other types. */
export function namesakesOf(graph: CodeGraph, method: Defined): Defined[] {
  if (!mayOverride(method)) return [];
  return graph.named(method.definition.name).filter((other) => isRival(method, other));
}

/** Which of `methods`, whose names must be loaded, override each method of a base type. */
export async function overridesAmong(
  graph: CodeGraph,
  methods: Defined[],
): Promise<Map<Definition, Defined[]>> {
  const possible = methods.filter(
    (method) =>
      mayOverride(method) && graph.named(method.definition.name).some((other) => isRival(method, other)),
  );
  const ancestors = await ancestorsOf(graph, possible);

  // Thousands of types may share a method's name, so each looks only in its own ancestors.
  const names = new Set(possible.map(({ definition }) => definition.name));
  const byFullName = groupBy(
    [...names].flatMap((name) => graph.named(name)),
    ({ definition }) => `${containerOf(definition) ?? ''}.${definition.name}`,
  );
  const overrides = new Map<Definition, Defined[]>();

  for (const [index, method] of possible.entries()) {
    for (const type of ancestors[index] ?? []) {
      for (const base of byFullName.get(`${type}.${method.definition.name}`) ?? []) {
        if (isRival(method, base)) addTo(overrides, base.definition, method);
      }
    }
  }
  return overrides;
}
