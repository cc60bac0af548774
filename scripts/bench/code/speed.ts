import { setTimeout as sleep } from 'node:timers/promises';
import { seeded } from '../../../tests/support/random.ts';
import { type Foundry, Repository } from '../../../tests/support/repository.ts';
import { type Figure, median, medians, milliseconds } from '../measure.ts';
import { isNamedFunction, tagsOf } from './ctags.ts';
import { filesOf, trees } from './trees.ts';

const rounds = 21;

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
  return milliseconds(() => foundry.callTool('code', { action, symbol }));
}

export async function* speed(): AsyncGenerator<Figure> {
  const repo = new Repository();

  try {
    const names = fill(repo);
    const random = seeded(2);
    const sample = (count: number): string[] => Array.from({ length: count }, () => random.pick(names));

    // A file that was written a moment ago is read again by every query.
    await sleep(3_000);

    const first =
      (action: string, symbols: string[]) =>
      async (round: number): Promise<number> => {
        const foundry = await repo.connect();
        await foundry.request('tools/list');
        return time(foundry, action, symbols[round] ?? '').finally(() => foundry.close());
      };

    for (const [label, symbols] of [
      ['', sample(rounds)],
      [' of `read`', ['read', 'read', 'read']],
    ] as const) {
      const [grep = 0, ...ours] = await medians(
        symbols.length,
        (round) => milliseconds(() => repo.git('grep', '-w', symbols[round])),
        first('find-function', [...symbols]),
        first('callers', [...symbols]),
      );
      for (const [index, action] of ['find-function', 'callers'].entries()) {
        const peer = { name: '`git grep -w`', value: grep };
        yield {
          what: `First \`${action}\`${label}`,
          unit: 'ms',
          foundry: ours[index] ?? 0,
          peer,
          target: { times: 0.5 },
        };
      }
    }

    const foundry = await repo.connect();
    await time(foundry, 'find-function', 'main');
    await sleep(2_000);

    for (const action of ['find-function', 'callers', 'trace', 'impact']) {
      const [fresh, again]: [number[], number[]] = [[], []];
      for (const symbol of sample(2 * rounds)) {
        fresh.push(await time(foundry, action, symbol));
        again.push(await time(foundry, action, symbol));
      }

      const limit = { unit: 'ms', target: { atMost: 50 } };
      yield { what: `Later \`${action}\` of another name`, foundry: median(fresh), ...limit };
      yield { what: `The same \`${action}\` again`, foundry: median(again), ...limit };
      yield { what: `The same \`${action}\` again, slowest`, unit: 'ms', foundry: Math.max(...again) };
    }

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
