import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OutputParser } from '../../../src/core/diagnostics/parser.ts';
import { checkout, type Foundry, Repository } from '../../../tests/support/repository.ts';
import { type Figure, medians, milliseconds } from '../measure.ts';

const megabyte = 1_000_000;
const sampleMegabytes = 10;
const fixtures = join(checkout, 'tests/fixtures/output');

/** About `sampleMegabytes` of output, from pieces that are numbered so that none repeats. */
function sample(piece: (number: number) => string): Buffer {
  const pieces: string[] = [];
  for (let size = 0; size < sampleMegabytes * megabyte; size += pieces.at(-1)?.length ?? 0) {
    pieces.push(piece(pieces.length));
  }
  return Buffer.from(pieces.join(''));
}

const captured = readdirSync(fixtures).map((name) => readFileSync(join(fixtures, name), 'utf8'));

const outputs: Record<string, (number: number) => string> = {
  'a build log': (n) =>
    `[${n % 100}%] Building C object lib/CMakeFiles/hal.dir/src/unit_${n}.c.o\ncc -O2 -Wall -Werror -Iinclude -c lib/src/unit_${n}.c\n`,
  'coloured, passing tests': (n) => `\x1b[32m✔ the cart totals order ${n} \x1b[90m(0.${n}ms)\x1b[39m\n`,
  'only warnings': (n) =>
    `src/unit_${n}.c:${n % 900}:9: warning: unused variable ‘v${n}’ [-Wunused-variable]\n   12 |     int v${n};\n      |         ^~~\n`,
  'only failures, in every format': (n) => captured[n % captured.length] ?? '',
  'error lines of no known format': (n) => `2026-03-01 10:00:00 ERROR worker ${n}: retrying the connection\n`,
  'a progress bar': (n) => `\rDownloading ${n} kB [=====>      ]`,
  'one line': (n) => `a.c:${n}: `,
};

function megabytesPerSecond(output: Buffer): number {
  const parser = new OutputParser('/project');
  const start = performance.now();

  for (let at = 0; at < output.length; at += 65_536) parser.write(output.subarray(at, at + 65_536));
  parser.end();
  return output.length / megabyte / ((performance.now() - start) / 1_000);
}

/** Runs a recipe to its end, pinging all the while. */
async function flood(foundry: Foundry, recipe: string): Promise<{ seconds: number; slowestPing: number }> {
  let isOver = false;
  let slowestPing = 0;
  const run = milliseconds(() => foundry.call('run_recipe', { recipe })).finally(() => {
    isOver = true;
  });

  while (!isOver) {
    slowestPing = Math.max(slowestPing, await milliseconds(() => foundry.request('ping')));
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return { seconds: (await run) / 1_000, slowestPing };
}

export default async function* (): AsyncGenerator<Figure> {
  const rate = { unit: 'MB/s', higherIsBetter: true, target: { atLeast: 50 } } as const;

  for (const [name, piece] of Object.entries(outputs)) {
    const output = sample(piece);
    const [foundry = 0] = await medians(5, async () => megabytesPerSecond(output));
    yield { what: `Parsing ${name}`, foundry, ...rate };
  }

  const gigabyteOf = (name: string): string =>
    `${name}:\n    @for _ in $(seq ${1_000 / sampleMegabytes}); do cat ${name}.log; done\n`;
  const repo = new Repository({
    justfile: gigabyteOf('build') + gigabyteOf('line') + gigabyteOf('failures'),
    'foundry-mcp.toml': '[jobs]\nanswer_within = 600\n',
  });

  try {
    repo.write({
      'build.log': sample((n) => (n % 500 ? outputs['a build log'] : outputs['only warnings'])?.(n) ?? ''),
      'line.log': sample((n) => `a.c:${n}: `),
      'failures.log': sample((n) => captured[n % captured.length] ?? ''),
    });
    const foundry = await repo.connect();
    const floods = { build: 'a 1 GB build log', line: 'a 1 GB line', failures: '1 GB of failures' };

    for (const [recipe, name] of Object.entries(floods)) {
      const { seconds, slowestPing } = await flood(foundry, recipe);
      yield { what: `\`run_recipe\` with ${name}`, foundry: 1_000 / seconds, ...rate };
      yield { what: `Slowest ping during ${name}`, unit: 'ms', foundry: slowestPing };
    }
    yield {
      what: 'Peak memory of the server',
      unit: 'MB',
      foundry: foundry.megabytes('VmHWM'),
      target: { atMost: 150 },
    };
  } finally {
    await repo.remove();
  }
}
