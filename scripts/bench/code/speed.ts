import { setTimeout as sleep } from 'node:timers/promises';
import { seeded } from '../../../tests/support/random.ts';
import { type Foundry, Repository } from '../../../tests/support/repository.ts';
import { type Figure, median, medians, milliseconds } from '../measure.ts';
import { isNamedFunction, tagsOf } from './ctags.ts';
import { filesOf, trees } from './trees.ts';

/** Takes a file from each language in turn until there are a million lines. Returns the functions' names. */
function fill(repo: Repository): string[] {
  const random = seeded(1);
  const piles = trees.map((tree) => ({ tree, files: filesOf(tree), taken: [] as string[] }));

  for (let lines = 0; lines < 1_000_000; ) {
    const open = piles.filter(({ files }) => files.length > 0);
    if (open.length === 0) throw new Error(`The trees have only ${lines} lines.`);

    for (const { tree, files, taken } of open) {
      const [[name, bytes]] = files.splice(random.below(files.length), 1) as [[string, Buffer]];
      const path = `${tree.language}/${name}`;
      repo.write({ [path]: bytes });
      taken.push(path);
      lines += bytes.toString().split('\n').length - 1;
    }
  }
  repo.commit('A million lines');

  const tags = piles.flatMap(({ tree: { language }, taken }) =>
    tagsOf(repo.root, language, taken).filter((tag) => isNamedFunction(language, tag)),
  );
  return [...new Set(tags.map(({ name }) => name))].filter((name) => /^\w+$/.test(name));
}

function time(foundry: Foundry, action: string, symbol: string): Promise<number> {
  return milliseconds(() => foundry.call('code', { action, symbol }));
}

/** Each query gets a new server. */
async function* firstQueries(
  repo: Repository,
  label: string,
  symbols: string[],
  afterOtherTool = false,
): AsyncGenerator<Figure> {
  const actions = ['find-function', 'callers'];

  const first = async (action: string, symbol = ''): Promise<number> => {
    const foundry = await repo.connect();
    await (afterOtherTool ? foundry.call('job', { action: 'list' }) : foundry.request('tools/list'));
    return time(foundry, action, symbol).finally(() => foundry.close());
  };

  const [grep = 0, ...ours] = await medians(
    symbols.length,
    (round) => milliseconds(() => repo.git('grep', '-w', symbols[round])),
    ...actions.map((action) => (round: number) => first(action, symbols[round])),
  );

  const peer = { name: '`git grep -w`', value: grep };
  for (const [index, action] of actions.entries()) {
    yield {
      what: `First \`${action}\`${label}`,
      unit: 'ms',
      foundry: ours[index] ?? 0,
      peer,
      target: { times: 0.5 },
    };
  }
}

async function* laterQueries(foundry: Foundry, action: string, sample: string[]): AsyncGenerator<Figure> {
  const fresh: number[] = [];
  const again: number[] = [];

  for (const symbol of sample) {
    // A few of the names are not functions at all, and `trace` refuses those.
    const ask = (): Promise<number> => milliseconds(() => foundry.callTool('code', { action, symbol }));
    fresh.push(await ask());
    again.push(await ask());
  }

  const limit = { unit: 'ms', target: { atMost: 50 } };
  yield { what: `Later \`${action}\` of another name`, foundry: median(fresh), ...limit };
  yield { what: `The same \`${action}\` again`, foundry: median(again), ...limit };
  yield { what: `The same \`${action}\` again, slowest`, unit: 'ms', foundry: Math.max(...again) };
}

export async function* speed(): AsyncGenerator<Figure> {
  const repo = new Repository();

  try {
    const names = fill(repo);
    const random = seeded(2);
    const sample = (count: number): string[] => Array.from({ length: count }, () => random.pick(names));

    // A file that was written a moment ago is read again by every query.
    await sleep(3_000);

    const symbols = sample(21);
    yield* firstQueries(repo, ', as the first call of all', symbols);
    yield* firstQueries(repo, ', after another tool', symbols, true);
    yield* firstQueries(repo, ' of `read`, after another tool', ['read', 'read', 'read'], true);

    const foundry = await repo.connect();
    await time(foundry, 'find-function', 'main');
    await sleep(2_000);

    for (const action of ['find-function', 'callers', 'trace', 'impact'])
      yield* laterQueries(foundry, action, sample(41));

    await time(foundry, 'callers', 'read');
    yield {
      what: 'The same `callers` of `read` again',
      unit: 'ms',
      foundry: await time(foundry, 'callers', 'read'),
      target: { atMost: 50 },
    };
    yield {
      what: 'Highest resident memory',
      unit: 'MB',
      foundry: foundry.megabytes('VmHWM'),
      target: { atMost: 300 },
    };
  } finally {
    await repo.remove();
  }
}
