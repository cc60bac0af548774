import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { RawClient } from '../../tests/support/client.ts';
import type { Collection } from './memory-inputs.ts';

/** For each query, the ids of the first ten documents that `search_nodes` gives. */
export async function foundByServer(client: RawClient, { queries }: Collection): Promise<string[][]> {
  const lists: string[][] = [];

  for (const { query } of queries) {
    const { structuredContent } = await client.callTool('search_nodes', { query, limit: 10 });
    lists.push(structuredContent.entities.slice(0, 10).map(({ name }: { name: string }) => name));
  }
  return lists;
}

export function foundByFts5(collection: Collection): string[][] {
  const options = { input: JSON.stringify(collection), encoding: 'utf8' } as const;
  return JSON.parse(execFileSync('python3', [join(import.meta.dirname, 'fts5.py')], options));
}

/** The mean share of a query's relevant documents that were found. */
export function recall({ queries }: Collection, found: string[][]): number {
  const shares = queries.map(
    ({ relevant }, index) => relevant.filter((id) => found[index]?.includes(id)).length / relevant.length,
  );
  return shares.reduce((sum, share) => sum + share, 0) / shares.length;
}
