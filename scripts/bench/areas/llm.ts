import { join } from 'node:path';
import { RawClient } from '../../../tests/support/client.ts';
import { FakeProvider, fakeKey } from '../../../tests/support/fake-provider.ts';
import { seeded } from '../../../tests/support/random.ts';
import { checkout, type Foundry, Repository } from '../../../tests/support/repository.ts';
import { type Figure, medians, milliseconds } from '../measure.ts';

const timed = (work: (round: number) => unknown) => (round: number) => milliseconds(() => work(round));

async function* calls(fake: FakeProvider, repo: Repository): AsyncGenerator<Figure> {
  const foundry = await repo.connect({ env: fake.env('local') });
  const script = join(checkout, 'tests/peers/openai-server.mjs');
  const sdk = new RawClient([process.execPath, script, `${fake.url}/v1`, fakeKey], { env: repo.env });
  await sdk.initialize();

  const viaSdk = async (): Promise<void> => {
    const { isError, content } = await sdk.callTool('execute', { prompt: 'Go.' });
    if (isError) throw new Error(content[0].text);
  };

  try {
    for (const [what, chunks, rounds] of [
      ['A short answer', 1, 101],
      ['An answer in 1,000 chunks', 1_000, 31],
      ['An answer in 10,000 chunks', 10_000, 11],
    ] as const) {
      fake.otherwise = 'sixteen letters '.repeat(chunks);
      const viaFoundry = (): Promise<unknown> =>
        foundry.call('provider', { action: 'execute', prompt: 'Go.' });
      const [ours = 0, theirs = 0] = await medians(rounds, timed(viaFoundry), timed(viaSdk));
      const target = chunks === 1 ? { atMost: 10 } : { times: 1 };
      yield { what, unit: 'ms', foundry: ours, peer: { name: 'SDKs', value: theirs }, target };
    }
  } finally {
    await sdk.close();
  }
}

/** A spec with a task for each file, and every tenth file changed. */
async function* reviews(fake: FakeProvider, size: number): AsyncGenerator<Figure> {
  const paths = Array.from({ length: size }, (_, index) => `src/part-${index % 20}/file-${index}.js`);
  const sources = (files: string[], last: string) =>
    Object.fromEntries(files.map((path) => [path, `${`// ${path}\n`.repeat(100)}${last}\n`]));
  const repo = new Repository({ ...sources(paths, 'before'), justfile: 'test:\n  @true\n' });

  try {
    const foundry = await repo.connect({
      env: { ...fake.env('local'), FOUNDRY_MCP_LLM_FIDELITY_REVIEWS_PER_HOUR: '99' },
    });
    const tasks = paths.map((file_path) => ({
      title: `Write ${file_path}`,
      file_path,
      acceptance_criteria: ['Works'],
    }));
    await foundry.call('spec', {
      action: 'create',
      name: 'Big',
      phases: [{ title: 'All', tasks }],
      activate: true,
    });
    repo.write(
      sources(
        paths.filter((_, index) => index % 10 === 0),
        'after',
      ),
    );
    fake.otherwise = { json: { verdict: 'pass', summary: 'Fine.', findings: [] } };

    const review = (args: object) => timed(() => foundry.call('review', args));
    const [quick = 0, fidelity = 0] = await medians(
      7,
      review({ action: 'spec', review_type: 'quick' }),
      review({ action: 'fidelity' }),
    );
    const tasksOf = `${size.toLocaleString('en')} tasks`;
    yield { what: `Quick spec review, ${tasksOf}`, unit: 'ms', foundry: quick, target: { atMost: 100 } };
    yield { what: `Fidelity review, ${tasksOf}`, unit: 'ms', foundry: fidelity, target: { atMost: 500 } };
  } finally {
    await repo.remove();
  }
}

async function* denseSearch(fake: FakeProvider, size: number): AsyncGenerator<Figure> {
  const { next, below } = seeded(size);
  const repo = new Repository();
  const env = { ...fake.env('local'), FOUNDRY_MCP_LLM_EMBEDDING_MODEL: 'local:any' };
  const search = (foundry: Foundry, round: number) =>
    foundry.call('semantic_search', { query: `word${round} note` });
  fake.vectorOf = () => Array.from({ length: 768 }, () => Math.round(next() * 200 - 100) / 100);

  try {
    const foundry = await repo.connect({ env });
    for (let start = 0; start < size; start += 500) {
      const entities = Array.from({ length: 500 }, (_, index) => ({
        name: `Note ${start + index}`,
        entityType: 'note',
        observations: [Array.from({ length: 20 }, () => `word${below(5_000)}`).join(' ')],
      }));
      await foundry.call('create_entities', { entities });
    }
    while (!(await search(foundry, 0)).method.startsWith('hybrid'));

    const [warm = 0] = await medians(
      21,
      timed((round) => search(foundry, round)),
    );
    const [cold = 0] = await medians(
      3,
      timed(async (round) => search(await repo.connect({ env }), round)),
    );
    const entities = `${size.toLocaleString('en')} entities`;
    yield { what: `Hybrid search, ${entities}`, unit: 'ms', foundry: warm, target: { atMost: 50 } };
    yield {
      what: `Spawn to first hybrid search, ${entities}`,
      unit: 'ms',
      foundry: cold,
      target: { atMost: 1_000 },
    };
  } finally {
    await repo.remove();
  }
}

export default async function* (): AsyncGenerator<Figure> {
  const fake = await new FakeProvider().start();
  const repo = new Repository();

  try {
    yield* calls(fake, repo);
    for (const size of [200, 2_000]) yield* reviews(fake, size);
    for (const size of [1_000, 10_000]) yield* denseSearch(fake, size);
  } finally {
    await repo.remove();
    await fake.stop();
  }
}
