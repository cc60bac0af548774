import { CodeGraph, widestLevel } from '../../../core/code/graph.ts';
import { SourceTree } from '../../../core/code/source-tree.ts';
import { Pace } from '../../../platform/pace.ts';
import { integer, optional, string, text } from '../../../platform/schema.ts';
import { listSome } from '../../../platform/text.ts';
import type { Context } from '../../operation.ts';

export const symbolArgument = text(undefined, { maxLength: 500 });
/** Some clients send an empty string for what they leave out. */
export const optionalSymbol = optional(string(undefined, { maxLength: 500 }));
export const depthArgument = integer(undefined, { minimum: 1, maximum: 20 });
export const maxResults = optional(integer(undefined, { minimum: 1 }));

export const tooWideWarning = `The search stopped early, at a level of more than ${widestLevel} functions.`;

export function skippedWarning(files: string[]): string {
  return `Not searched: ${listSome(files, 3)}.`;
}

/** Answers one question from the files as they are now, and warns of any that had to be passed over. */
export async function query<Answer>(
  { project, call, warn }: Context,
  ask: (graph: CodeGraph) => Promise<Answer>,
): Promise<Answer> {
  const tree = new SourceTree(project, new Pace(call.signal));
  const answer = await ask(new CodeGraph(project.root, tree));

  const { skipped } = tree;
  if (skipped.length > 0) warn(skippedWarning(skipped));

  await tree.finish();
  return answer;
}
