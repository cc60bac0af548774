import { resolve } from 'node:path';
import { mergeSpecFiles } from '../../core/specs/merge/driver.ts';
import { FoundryError } from '../../platform/errors.ts';
import { object, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { lines } from './fields.ts';

export const mergeSpec = operation({
  name: 'merge_spec',
  description: 'Merge two versions of a spec for git. init registers it as a merge driver.',
  effect: 'write',
  input: object({
    base: string("Git's %O"),
    ours: string("Git's %A, which gets the result"),
    theirs: string("Git's %B"),
  }),
  output: object({ renumbered: lines }),
  examples: [{ base: 'merge/base.json', ours: 'merge/ours.json', theirs: 'merge/theirs.json' }],
  run: async ({ base, ours, theirs }, { project }) => {
    const at = (path: string): string => resolve(project.surroundings.cwd, path);
    const files = { base: at(base), ours: at(ours), theirs: at(theirs) };
    const { isClean, renumbered } = await mergeSpecFiles(project, files);
    if (isClean) return { renumbered };

    const message = ['The two sides of a spec could not be merged.', ...renumbered].join(' ');
    const remediation = 'Resolve the marked lines, then run `foundry-mcp spec fix` to recount.';
    throw new FoundryError('CONFLICT', message, remediation);
  },
  print: ({ renumbered }) => renumbered.map((change) => `Renumbered: ${change}`).join('\n'),
});
