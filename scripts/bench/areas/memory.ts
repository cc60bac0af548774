import { join } from 'node:path';
import { RawClient } from '../../../tests/support/client.ts';
import { publicData } from '../../../tests/support/public-data.ts';
import { checkout, entry, Repository } from '../../../tests/support/repository.ts';
import { type Figure, median, medians, milliseconds } from '../measure.ts';
import {
  type Collection,
  chatNotes,
  cranfield,
  firstSentences,
  generatedGraph,
  officialFile,
} from '../memory-inputs.ts';
import { foundByFts5, foundByServer, recall } from '../memory-recall.ts';

const peerScript = join(
  checkout,
  'tests/peers/node_modules/@modelcontextprotocol/server-memory/dist/index.js',
);

async function start(repo: Repository, script: string): Promise<RawClient> {
  const env = { ...repo.env, MEMORY_FILE_PATH: join(repo.root, 'official.jsonl') };
  const client = new RawClient([process.execPath, script], { cwd: repo.root, env });
  await client.initialize();
  return client;
}

async function call(client: RawClient, tool: string, args: object): Promise<void> {
  const { isError, content } = await client.callTool(tool, args);
  if (isError) throw new Error(content[0].text);
}

/** Runs `measure` in a repository where both servers hold the same graph. */
async function* holding(
  file: string,
  measure: (repo: Repository) => AsyncGenerator<Figure>,
): AsyncGenerator<Figure> {
  const repo = new Repository({ 'official.jsonl': file }, { git: false });
  try {
    const { code, stdout } = await repo.cli(['memory', 'import', 'official.jsonl']);
    if (code !== 0) throw new Error(stdout);
    yield* measure(repo);
  } finally {
    await repo.remove();
  }
}

function quality(label: string, collection: Collection, target?: Figure['target']): AsyncGenerator<Figure> {
  return holding(officialFile(collection), async function* (repo) {
    const clients = [await start(repo, entry), await start(repo, peerScript)] as const;
    const foundry = recall(collection, await foundByServer(clients[0], collection));
    const peers = [
      { name: 'SQLite FTS5', value: recall(collection, foundByFts5(collection)) },
      { name: 'official', value: recall(collection, await foundByServer(clients[1], collection)) },
    ];
    await Promise.all(clients.map((client) => client.close()));

    for (const peer of peers)
      yield { what: `Recall@10, ${label}`, unit: '', higherIsBetter: true, foundry, peer, target };
  });
}

function speed(size: number): AsyncGenerator<Figure> {
  const { file, queries } = generatedGraph(size);
  const rounds = size > 50_000 ? 1 : 5;

  return holding(file, async function* (repo) {
    const figure = (
      what: string,
      unit: string,
      [foundry = 0, value = 0]: number[],
      target: Figure['target'],
    ): Figure => ({
      what: `${what}, ${size.toLocaleString('en')} entities`,
      unit,
      foundry,
      peer: { name: 'official', value },
      target: size === 50_000 ? target : undefined,
    });

    const firstSearch = (script: string) => async (): Promise<number> => {
      const begun = performance.now();
      const client = await start(repo, script);
      await call(client, 'search_nodes', { query: queries.rare(0) });

      const elapsed = performance.now() - begun;
      await client.close();
      return elapsed;
    };
    yield figure(
      'Spawn to first search result',
      'ms',
      await medians(rounds, firstSearch(entry), firstSearch(peerScript)),
      { times: 0.5 },
    );

    const clients = [await start(repo, entry), await start(repo, peerScript)];
    /** Each round is one call of the peer and twenty of Foundry, which are too quick to time alone. */
    const compare = (tool: string, args: (turn: number) => object): Promise<number[]> =>
      medians(
        rounds * 2 + 1,
        ...clients.map((client, side) => async (round: number): Promise<number> => {
          const times: number[] = [];
          for (let turn = 0; turn < (side === 0 ? 20 : 1); turn++) {
            const given = args(round * 20 + turn);
            times.push(await milliseconds(() => call(client, tool, given)));
          }
          return median(times);
        }),
      );

    for (const [kind, queryFor] of [
      ['a rare word', queries.rare],
      ['three words', queries.phrase],
    ] as const) {
      const times = await compare('search_nodes', (turn) => ({ query: queryFor(turn) }));
      yield figure(`Search for ${kind}`, 'ms', times, { times: 100 });
    }

    const write = (turn: number): object => ({
      entities: [{ name: `new ${turn}`, entityType: 'note', observations: [queries.phrase(turn)] }],
    });
    yield figure('Durable write', 'ms', await compare('create_entities', write), { times: 100 });
    yield figure(
      'Peak resident memory',
      'MB',
      clients.map((client) => client.megabytes('VmHWM')),
      { atMost: 300 },
    );
    await Promise.all(clients.map((client) => client.close()));
  });
}

export default async function* (): AsyncGenerator<Figure> {
  const { folder, skip } = publicData('cranfield');
  if (skip) console.error(`Skipped Cranfield: ${skip}.`);
  else {
    yield* quality('Cranfield', cranfield(folder), { atLeast: 0.42 });
    yield* quality('Cranfield titles', firstSentences(cranfield(folder)));
  }
  yield* quality('chat notes (model-labelled)', chatNotes());

  for (const size of [500, 50_000, 500_000]) yield* speed(size);
}
