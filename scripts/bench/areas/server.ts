import { join } from 'node:path';
import { RawClient } from '../../../tests/support/client.ts';
import { checkout, entry, Repository } from '../../../tests/support/repository.ts';
import { type Figure, medians, milliseconds } from '../measure.ts';

interface Subject {
  script: string;
  trivialCall: object;
}

const foundry: Subject = {
  script: entry,
  trivialCall: { name: 'server', arguments: { action: 'capabilities' } },
};
const sdk: Subject = {
  script: join(checkout, 'tests/peers/sdk-server.mjs'),
  trivialCall: { name: 'echo', arguments: { text: 'hello' } },
};

const pipelined = 30_000;

export default async function* (): AsyncGenerator<Figure> {
  const repo = new Repository({ justfile: 'test:\n    @true\n' });

  const listed = async ({ script }: Subject): Promise<RawClient> => {
    const client = new RawClient([process.execPath, script], { cwd: repo.root, env: repo.env });
    await client.initialize();
    await client.request('tools/list');
    return client;
  };

  /** Measures both servers in turn, each on a new process that has just listed its tools. */
  const compare = async (
    rounds: number,
    measure: (client: RawClient, subject: Subject, spawnMs: number) => Promise<number> | number,
  ) => {
    const once = (subject: Subject) => async (): Promise<number> => {
      const start = performance.now();
      const client = await listed(subject);
      const value = await measure(client, subject, performance.now() - start);
      await client.close();
      return value;
    };
    const [ours = 0, theirs = 0] = await medians(rounds, once(foundry), once(sdk));
    return { foundry: ours, peer: { name: 'SDK', value: theirs } };
  };

  /** The requests are written at once and the replies only counted, so that the client is not the limit. */
  const rate = async (client: RawClient, { trivialCall: params }: Subject): Promise<number> => {
    const { result } = await client.request('tools/call', params);
    if (result.isError) throw new Error(result.content[0].text);

    const { stdin, stdout } = client.process;
    const frame = (_: unknown, id: number): string =>
      `${JSON.stringify({ jsonrpc: '2.0', id: id + 10, method: 'tools/call', params })}\n`;
    const frames = Array.from({ length: pipelined }, frame).join('');
    let replies = 0;

    const elapsed = await milliseconds(
      () =>
        new Promise<void>((resolve, reject) => {
          stdout.removeAllListeners('data').on('data', (chunk: Buffer) => {
            if (chunk.includes('"error":{"code"') || chunk.includes('"isError"'))
              reject(new Error(String(chunk)));
            for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, end + 1)) replies++;
            if (replies === pipelined) resolve();
          });
          stdin.write(frames);
        }),
    );
    return (pipelined / elapsed) * 1_000;
  };

  try {
    yield {
      what: 'Spawn to `tools/list`',
      unit: 'ms',
      target: { times: 4 },
      ...(await compare(31, (_, __, spawnMs) => spawnMs)),
    };
    yield {
      what: 'Pipelined trivial calls',
      unit: '/s',
      higherIsBetter: true,
      target: { times: 3 },
      ...(await compare(5, rate)),
    };
    yield {
      what: 'Resident memory after `tools/list`',
      unit: 'MB',
      target: { times: 1 },
      ...(await compare(3, (client) => client.megabytes())),
    };

    const client = await listed(foundry);
    const { tools } = (await client.request('tools/list')).result;
    const read = tools.map(({ name, description, inputSchema }: Record<string, unknown>) => ({
      name,
      description,
      inputSchema,
    }));
    await client.close();
    yield {
      what: 'What a model reads of the tool list',
      unit: 'characters',
      foundry: JSON.stringify(read).length,
      target: { atMost: 24_000 },
    };
  } finally {
    await repo.remove();
  }
}
