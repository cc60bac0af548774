import { resolve } from 'node:path';
import { mergeSpecFiles } from '../../core/specs/merge/driver.ts';
import { howToResolve, howToSeparate } from '../../core/specs/merge/markers.ts';
import { FoundryError } from '../../platform/errors.ts';
import { object, string } from '../../platform/schema.ts';
import { firstOf } from '../../platform/text.ts';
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
  output: object({ renumbered: lines, reopened: lines }),
  examples: [{ base: 'merge/base.json', ours: 'merge/ours.json', theirs: 'merge/theirs.json' }],
  run: async ({ base, ours, theirs }, { project }) => {
    const at = (path: string): string => resolve(project.surroundings.cwd, path);
    const files = { base: at(base), ours: at(ours), theirs: at(theirs) };
    const { isClean, areTwo, renumbered, open, wasFinished } = await mergeSpecFiles(project, files);
    if (isClean) return { renumbered, reopened: wasFinished ? firstOf(open, 10) : [] };

    if (areTwo) throw new FoundryError('CONFLICT', 'Two different specs have one id.', howToSeparate('FILE'));
    const message = ['The two sides of a spec could not be merged.', ...renumbered].join(' ');
    throw new FoundryError('CONFLICT', message, howToResolve);
  },
  print: ({ renumbered, reopened }) => {
    const notice = `One side had finished a spec that now has open work: ${reopened.join(', ')}. If it is filed, \`foundry-mcp lifecycle activate --spec-id ID\` brings it back.`;
    const changes = renumbered.map((change) => `Renumbered: ${change}`);
    return [...changes, ...(reopened.length > 0 ? [notice] : [])].join('\n');
  },
});
