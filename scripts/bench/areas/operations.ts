import { vendors } from '../../../src/core/llm/providers.ts';
import type { SampleCall, Tool } from '../../../src/tools/operation.ts';
import { operationsOf } from '../../../src/tools/operation.ts';
import { loadEveryToolset } from '../../../src/tools/registry.ts';
import { FakeProvider } from '../../../tests/support/fake-provider.ts';
import { type Figure, median, type Table } from '../measure.ts';
import { type Costs, costsOf, type Quantity, type Subject } from '../operations/costs.ts';
import { projectOf, timesUsual } from '../operations/project.ts';

const factors = { small: 0.1, tenfold: 10 };

type Result = Costs & { name: string };

function subjectsOf(tool: Tool, isServed: boolean): Subject[] {
  return operationsOf(tool).map((operation) => {
    const action = operation === tool ? {} : { action: operation.name };
    return {
      name: [tool.name, ...Object.values(action)].join(' '),
      operation,
      examples: operation.examples.map((example): SampleCall => [tool.name, { ...action, ...example }]),
      isServed,
    };
  });
}

function* summary(label: string, results: Result[]): Generator<Figure> {
  const served = results.flatMap(({ name, mcp }) => (mcp ? { name, ...mcp } : []));
  const repeated = results.flatMap(({ name, again }) => (again ? { name, ...again } : []));
  const commanded = results.map(({ name, cli }) => ({ name, ...cli }));

  const worst = (what: string, costs: typeof served, key: Quantity, unit: string): Figure => {
    const [top] = costs.toSorted((a, b) => b[key] - a[key]);
    return { what: `${what}, ${label} (\`${top?.name}\`)`, unit, foundry: top?.[key] ?? Number.NaN };
  };

  for (const [door, costs] of Object.entries({ MCP: served, 'MCP again': repeated, CLI: commanded })) {
    yield {
      what: `Median operation, ${door}, ${label}`,
      unit: 'ms',
      foundry: median(costs.map(({ ms }) => ms)),
    };
    yield worst(`Slowest, ${door}`, costs, 'ms', 'ms');
  }
  yield { ...worst('Most memory', [...served, ...commanded], 'megabytes', 'MB'), target: { atMost: 300 } };
  yield { ...worst('Longest reply', served, 'characters', 'characters'), target: { atMost: 40_000 } };
}

function tableOf(sizes: Result[][]): Table {
  const columns: Record<string, (result: Result) => number | undefined> = {
    'MCP, ms': ({ mcp }) => mcp?.ms,
    'MCP again, ms': ({ again }) => again?.ms,
    'CLI, ms': ({ cli }) => cli.ms,
    'MCP, MB': ({ mcp }) => mcp?.megabytes,
    'CLI, MB': ({ cli }) => cli.megabytes,
    'Reply, characters': ({ mcp, cli }) => (mcp ?? cli).characters,
  };

  const rows = (sizes[0] ?? []).map(({ name }, index) => {
    const results = sizes.flatMap((size) => size[index] ?? []);
    const cells = Object.values(columns).map((read) =>
      results
        .flatMap((result) => read(result) ?? [])
        .map(Math.round)
        .join(' / '),
    );
    const note = results.some(({ cli }) => cli.isOverLimit) ? ' (refused at a limit)' : '';
    return [`\`${name}\`${note}`, ...cells];
  });
  return { columns: [`Operation, ${Object.keys(factors).join(' / ')}`, ...Object.keys(columns)], rows };
}

export default async function* (): AsyncGenerator<Figure | Table> {
  const toolsets = await loadEveryToolset();
  const samples = Object.assign({}, ...toolsets.map(({ sampleFiles }) => sampleFiles));
  const subjects = toolsets.flatMap(({ tools, commands = [] }) =>
    [...tools, ...commands].flatMap((tool) => subjectsOf(tool, tools.includes(tool))),
  );

  const fake = await new FakeProvider().start();
  fake.otherwise = { json: { verdict: 'pass', summary: 'Fine.', findings: [] } };
  const env = fake.env(...Object.keys(vendors));
  const sizes: Result[][] = [];

  try {
    for (const [label, factor] of Object.entries(factors)) {
      const size = timesUsual(factor);
      const repo = await projectOf(size, samples);
      const results: Result[] = [];

      try {
        for (const subject of subjects) {
          results.push({ name: subject.name, ...(await costsOf({ repo, size, env }, subject)) });
        }
      } finally {
        await repo.remove();
      }
      sizes.push(results);
      yield* summary(label, results);
    }
  } finally {
    await fake.stop();
  }
  yield tableOf(sizes);
}
