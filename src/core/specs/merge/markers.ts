import { shellLine } from '../../../platform/text.ts';

const twoSpecs = '<<<<<<< two specs with one id';

/** Each side whole, between marks that stop anyone from taking the file for merged. */
export function markedAsTwo(ours: Buffer, theirs: Buffer): string {
  return [twoSpecs, ours.toString().trimEnd(), '=======', theirs.toString().trimEnd(), '>>>>>>>\n'].join(
    '\n',
  );
}

export function howToSeparate(file: string): string {
  return (
    `Keep both: \`git show :3:./${file} > NEW\`, where NEW is that path with an unused number; ` +
    `\`git checkout --ours ${file}\`; set spec_id in NEW; and git add the two.`
  );
}

export const howToResolve = 'Resolve the marked lines, then run `foundry-mcp spec fix` to recount.';

/** What is wrong and what to do, if the text of the file `name` goes on with a conflict's first mark. */
export function conflictAt(rest: string, name: string): { cause: string; remedy: string } | undefined {
  if (!rest.startsWith('<<<<<<<')) return undefined;

  const file = shellLine([name]);
  if (rest.startsWith(twoSpecs))
    return { cause: 'a merge left two different specs with one id in it', remedy: howToSeparate(file) };

  const redo = `Keep the work of both sides. For a spec, \`foundry-mcp init\` and then \`git checkout --merge ${file}\` redo the merge, in place of any edits since, and mark only true conflicts.`;
  const isDriversWork = /^<{7} ours\r?\n/.test(rest);
  return { cause: 'it holds an unresolved merge conflict', remedy: isDriversWork ? howToResolve : redo };
}
