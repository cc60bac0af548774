import { join } from 'node:path';
import type { Operation, SampleCall } from '../../../src/tools/operation.ts';
import type { Foundry, Repository } from '../../../tests/support/repository.ts';
import { grown, restore, type Size } from './project.ts';

export interface Subject {
  name: string;
  operation: Operation;
  examples: SampleCall[];
  /** False for what only the CLI offers. */
  isServed: boolean;
}

export interface Bench {
  repo: Repository;
  size: Size;
  env: Record<string, string>;
}

/** The worst among an operation's examples. */
export interface Cost {
  ms: number;
  megabytes: number;
  characters: number;
}

const reportingPeak = { NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'peak.cjs'))}` };

function flagsOf({ givenSettings = {} }: Operation): string[] {
  return Object.entries(givenSettings).flatMap(([key, value]) => [`--${key.replaceAll('_', '-')}`, value]);
}

async function overMcp(foundry: Foundry, [tool, args]: SampleCall): Promise<Cost> {
  const start = performance.now();
  const { isError, content } = await foundry.callTool(tool, args);
  const ms = performance.now() - start;

  if (isError) throw new Error(`${tool} ${JSON.stringify(args)}: ${content[0].text}`);
  return { ms, megabytes: foundry.megabytes('VmHWM'), characters: content[0].text.length };
}

async function overCli({ repo, env }: Bench, flags: string[], [tool, args]: SampleCall): Promise<Cost> {
  const words = [...flags, tool, '--json', JSON.stringify(args)];
  const start = performance.now();
  const { code, stdout, stderr, json } = await repo.cli(words, { env: { ...env, ...reportingPeak } });
  const ms = performance.now() - start;

  // A stop at the gate is an answer, though the command exits non-zero.
  if (code !== 0 && !json?.success) throw new Error(`${words.join(' ')}: ${stdout}${stderr}`);
  return { ms, megabytes: Number(stderr.match(/^peak (\d+)$/m)?.[1]) / 1024, characters: stdout.length };
}

async function worstOf(
  examples: SampleCall[],
  measure: (example: SampleCall) => Promise<Cost>,
): Promise<Cost> {
  const costs: Cost[] = [];
  for (const example of examples) costs.push(await measure(example));

  const highest = (key: keyof Cost): number => Math.max(...costs.map((cost) => cost[key]));
  return { ms: highest('ms'), megabytes: highest('megabytes'), characters: highest('characters') };
}

/** Runs `work` with a new server that has made the operation's `given` calls, and then undoes it all. */
async function prepared<Result>(
  { repo, size, env }: Bench,
  operation: Operation,
  work: (foundry: Foundry) => Promise<Result>,
): Promise<Result> {
  const foundry = await repo.connect({ env, flags: flagsOf(operation) });

  try {
    for (const call of operation.given ?? []) await foundry.call(...grown(call, size));
    return await work(foundry);
  } finally {
    // A mission outlives the server that started it.
    if (repo.has('.foundry/local/missions'))
      await foundry.callTool('cancel_mission', { mission_id: 'mission-1' });
    await foundry.close();
    if (operation.given || operation.effect !== 'read') restore(repo);
  }
}

export async function costsOf(
  bench: Bench,
  { operation, examples, isServed }: Subject,
): Promise<{ mcp?: Cost; cli: Cost }> {
  const served = (foundry: Foundry): Promise<Cost> =>
    worstOf(examples, (example) => overMcp(foundry, example));
  const commanded = (): Promise<Cost> =>
    worstOf(examples, (example) => overCli(bench, flagsOf(operation), example));

  if (isServed && operation.effect === 'read') {
    return prepared(bench, operation, async (foundry) => ({
      mcp: await served(foundry),
      cli: await commanded(),
    }));
  }
  return {
    mcp: isServed ? await prepared(bench, operation, served) : undefined,
    cli: await prepared(bench, operation, commanded),
  };
}
