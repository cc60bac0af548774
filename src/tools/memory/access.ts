import type { EntityIndex } from '../../core/memory/entity-index.ts';
import type { Graph } from '../../core/memory/graph.ts';
import { Memory, type Plan } from '../../core/memory/memory.ts';
import { MemorySearch } from '../../core/memory/search.ts';
import { JournalDecisions } from '../../core/memory/unasked/decisions.ts';
import { FoundryError } from '../../platform/errors.ts';
import { quoted } from '../../platform/text.ts';
import type { Context } from '../operation.ts';

/* How handlers reach the graph, so that each reply reports the lines that could not be used. */

function reporting<Result>({ use, warn }: Context, result: Result): Result {
  for (const problem of use(Memory).problems) warn(problem);
  return result;
}

export async function currentGraph(context: Context): Promise<Graph> {
  return reporting(context, await context.use(Memory).read());
}

export async function store<Planned extends Plan>(
  context: Context,
  plan: (graph: Graph) => Planned,
): Promise<Planned> {
  try {
    return reporting(context, await context.use(Memory).write(plan));
  } catch (error) {
    const name = error instanceof FoundryError && error.code === 'NOT_FOUND' && error.details.name;
    if (typeof name !== 'string' || !context.use(JournalDecisions).current().has(name)) throw error;

    const message = `${quoted(name)} is an entry in a spec's journal, which memory can find but not edit or link.`;
    throw new FoundryError(
      'NOT_FOUND',
      message,
      'Nothing was stored. create_entities adds an entity that it can.',
    );
  }
}

export async function currentIndex(context: Context): Promise<EntityIndex> {
  return context.use(MemorySearch).over(await currentGraph(context));
}
