import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { flagFor } from '../../../src/platform/config.ts';
import type { Operation, SampleCall } from '../../../src/tools/operation.ts';
import { eventually } from '../../../tests/support/eventually.ts';
import { processesIn } from '../../../tests/support/processes.ts';
import type { Foundry, Repository } from '../../../tests/support/repository.ts';
import { median } from '../measure.ts';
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
  /** A refusal at a stated limit is an answer, and its cost counts too. */
  isOverLimit: boolean;
}

export type Quantity = Exclude<keyof Cost, 'isOverLimit'>;

export interface Costs {
  mcp?: Cost;
  /** The same examples on the same server, for an operation that only reads. */
  again?: Cost;
  cli: Cost;
}

const rounds = 3;

const reportingPeak = { NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'peak.cjs'))}` };

function flagsOf({ givenSettings = {} }: Operation): string[] {
  return Object.entries(givenSettings).flatMap(([key, value]) => [flagFor(key), value]);
}

async function overMcp(foundry: Foundry, [tool, args]: SampleCall): Promise<Cost> {
  const start = performance.now();
  const { isError, content } = await foundry.callTool(tool, args);
  const ms = performance.now() - start;

  const isOverLimit = content[0].text.startsWith('LIMIT_EXCEEDED');
  if (isError && !isOverLimit) throw new Error(`${tool} ${JSON.stringify(args)}: ${content[0].text}`);
  return { ms, megabytes: foundry.megabytes('VmHWM'), characters: content[0].text.length, isOverLimit };
}

async function overCli({ repo, env }: Bench, flags: string[], [tool, args]: SampleCall): Promise<Cost> {
  const words = [...flags, tool, '--json', JSON.stringify(args)];
  const start = performance.now();
  const { code, stdout, stderr, json } = await repo.cli(words, { env: { ...env, ...reportingPeak } });
  const ms = performance.now() - start;

  const isOverLimit = json?.data.error_code === 'LIMIT_EXCEEDED';
  // A stop at the gate is an answer, though the command exits non-zero.
  if (code !== 0 && !json?.success && !isOverLimit) throw new Error(`${words.join(' ')}: ${stdout}${stderr}`);
  return {
    ms,
    megabytes: Number(stderr.match(/^peak (\d+)$/m)?.[1]) / 1024,
    characters: stdout.length,
    isOverLimit,
  };
}

function combined(costs: Cost[], pick: (values: number[]) => number): Cost {
  const picked = (key: Quantity): number => pick(costs.map((cost) => cost[key]));
  return {
    ms: picked('ms'),
    megabytes: picked('megabytes'),
    characters: picked('characters'),
    isOverLimit: costs.some(({ isOverLimit }) => isOverLimit),
  };
}

async function worstOf(
  examples: SampleCall[],
  measure: (example: SampleCall) => Promise<Cost>,
): Promise<Cost> {
  const costs: Cost[] = [];
  for (const example of examples) costs.push(await measure(example));
  return combined(costs, (values) => Math.max(...values));
}

async function serverFor({ repo, size, env }: Bench, operation: Operation): Promise<Foundry> {
  const foundry = await repo.connect({ env, flags: flagsOf(operation) });
  for (const call of operation.given ?? []) await foundry.call(...grown(call, size));
  return foundry;
}

async function undo({ repo, env }: Bench, foundry: Foundry | undefined): Promise<void> {
  await foundry?.close();

  // A mission outlives the process that started it.
  const missions = join(repo.root, '.foundry/local/missions');
  for (const id of existsSync(missions) ? readdirSync(missions) : []) {
    await repo.cli(['cancel_mission', id], { env });
  }
  await eventually(() => processesIn(repo.home).length === 0);
  restore(repo);
}

/** Each door finds the project as the operation's `given` calls leave it. */
async function measureOnce(bench: Bench, { operation, examples, isServed }: Subject): Promise<Costs> {
  const { given, effect } = operation;
  let foundry = isServed || given ? await serverFor(bench, operation) : undefined;
  const served = isServed && foundry;
  const callAll = async (): Promise<Cost | undefined> =>
    served ? worstOf(examples, (example) => overMcp(served, example)) : undefined;

  const mcp = await callAll();
  const again = effect === 'read' ? await callAll() : undefined;

  if (served && effect !== 'read') {
    await undo(bench, served);
    foundry = given && (await serverFor(bench, operation));
  }

  const cli = await worstOf(examples, (example) => overCli(bench, flagsOf(operation), example));
  await (given || effect !== 'read' ? undo(bench, foundry) : foundry?.close());
  return { mcp, again, cli };
}

export async function costsOf(bench: Bench, subject: Subject): Promise<Costs> {
  const runs: Costs[] = [];
  for (let round = 0; round < rounds; round++) runs.push(await measureOnce(bench, subject));

  const usual = (key: keyof Costs): Cost =>
    combined(
      runs.flatMap((run) => run[key] ?? []),
      median,
    );
  return { mcp: runs[0]?.mcp && usual('mcp'), again: runs[0]?.again && usual('again'), cli: usual('cli') };
}
