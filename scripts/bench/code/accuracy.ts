import { languageOf } from '../../../src/core/code/languages/index.ts';
import { decodeSource } from '../../../src/core/code/read-source.ts';
import { SourceFile } from '../../../src/core/code/source-file.ts';
import { seeded } from '../../../tests/support/random.ts';
import { type Foundry, Repository } from '../../../tests/support/repository.ts';
import type { Figure } from '../measure.ts';
import { isNamedFunction, type Tag, tagsOf } from './ctags.ts';
import { parsedFunctions } from './parser.ts';
import { filesOf, type Tree } from './trees.ts';

const sampleSize = 1_000;

type Place = Omit<Tag, 'kind'>;

/** The share of `wanted` that `found` has, under the same name and within a line, in per cent. */
function share(wanted: Place[], found: Place[]): number {
  const key = ({ path, name, line }: Place, shift = 0): string =>
    `${path}:${line + shift}:${name.replace(/\s/g, '')}`;
  const known = new Set(found.flatMap((place) => [-1, 0, 1].map((shift) => key(place, shift))));
  return (100 * wanted.filter((place) => known.has(key(place))).length) / wanted.length;
}

function scanned([path, bytes]: [string, Buffer]): (Place & { declaration: boolean })[] {
  const language = languageOf(path);
  if (!language) throw new Error(`${path} is in no known language.`);

  const file = new SourceFile(path, decodeSource(bytes), language);
  return file.definitions
    .filter(
      ({ kind }) => kind === 'function' || kind === 'method' || (kind === 'test' && path.endsWith('.rs')),
    )
    .map(({ name, nameStart, declaration }) => ({ path, name, line: file.lineAt(nameStart), declaration }));
}

async function asked(foundry: Foundry, { path, name }: Tag): Promise<Place[]> {
  const args = { action: 'find-function', symbol: `${path}:${name}`, max_results: 200 };
  const { structuredContent } = await foundry.callTool('code', args);
  return (structuredContent.data.matches ?? []).map(({ file, line }: { file: string; line: number }) => ({
    path: file,
    name,
    line,
  }));
}

/** Recall through the server on a sample, and the scanner's recall and precision on the whole tree. */
export async function* accuracy(tree: Tree): AsyncGenerator<Figure> {
  const { language } = tree;
  const files = filesOf(tree);
  const repo = new Repository();

  try {
    repo.write(Object.fromEntries(files));
    const tags = tagsOf(
      repo.root,
      language,
      files.map(([path]) => path),
    );
    const functions = tags.filter((tag) => isNamedFunction(language, tag));
    const ours = files.flatMap(scanned);

    const random = seeded(1);
    const sample = Array.from({ length: sampleSize }, () => random.pick(functions));
    const foundry = await repo.connect();
    const answers: Place[] = [];
    for (const tag of sample) answers.push(...(await asked(foundry, tag)));

    const recall = { unit: '%', target: { atLeast: 97 } };
    yield {
      what: `${language}: recall of \`find-function\`, sampled`,
      foundry: share(sample, answers),
      ...recall,
    };
    yield {
      what: `${language}: recall of all ${functions.length} functions`,
      foundry: share(functions, ours),
      ...recall,
    };

    const bodies = ours.filter(({ declaration }) => !declaration);
    yield { what: `${language}: precision against Ctags`, unit: '%', foundry: share(bodies, tags) };

    // Ctags passes over many functions of these languages, so it alone would understate precision.
    if (language.endsWith('Script')) {
      const parsed = files.flatMap(parsedFunctions);
      yield { what: `${language}: recall against Babel`, unit: '%', foundry: share(parsed, bodies) };
      yield { what: `${language}: precision against Babel`, unit: '%', foundry: share(bodies, parsed) };
    }
  } finally {
    await repo.remove();
  }
}
