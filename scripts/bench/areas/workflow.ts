import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { just, Repository } from '../../../tests/support/repository.ts';
import { type Figure, medians, milliseconds } from '../measure.ts';

const run = promisify(execFile);

const recipes = `
nothing:
    @true

flood:
    @yes 'Compiling src/drivers/some_peripheral.c with the usual long list of flags' | head -c 1000000000
`;

/** A project with `size` recipes. */
function projectOf(size: number): Repository {
  const files: Record<string, string> = { justfile: recipes };

  for (let index = 0; index < size; index++) {
    files.justfile += `\n# Step ${index}\nstep-${index} mode="debug": nothing\n    make -C apps/app-${index} MODE={{mode}}\n`;
  }
  return new Repository(files);
}

async function* figuresFor(size: number): AsyncGenerator<Figure> {
  const repo = projectOf(size);
  const foundry = await repo.connect();

  try {
    const recipe = () => milliseconds(() => foundry.call('run_recipe', { recipe: 'nothing' }));
    const bare = () => milliseconds(() => run(just, ['nothing'], { cwd: repo.root, env: repo.env }));
    const [served = 0, alone = 0] = await medians(41, recipe, bare);
    yield {
      what: `\`run_recipe\` beyond \`just\` itself, ${size} recipes`,
      unit: 'ms',
      foundry: served - alone,
      target: { atMost: 15 },
    };
  } finally {
    await repo.remove();
  }
}

export default async function* (): AsyncGenerator<Figure> {
  yield* figuresFor(50);
  yield* figuresFor(500);

  const repo = new Repository({ justfile: recipes });
  try {
    const foundry = await repo.connect({
      env: { FOUNDRY_MCP_JOBS_ANSWER_WITHIN: '600', API_TOKEN: 'to-be-masked' },
    });
    const elapsed = await milliseconds(() => foundry.call('run_recipe', { recipe: 'flood' }));

    yield {
      what: 'Peak memory during 1 GB of output',
      unit: 'MB',
      foundry: foundry.megabytes('VmHWM'),
      target: { atMost: 150 },
    };
    yield { what: 'Time for 1 GB of output', unit: 's', foundry: elapsed / 1_000 };
  } finally {
    await repo.remove();
  }
}
