import { folders } from '../../../core/specs/format.ts';
import { SpecStore } from '../../../core/specs/store.ts';
import { cursorArgument, limitArgument, pageFields, paginate } from '../../../platform/paging.ts';
import { array, choice, integer, object, optional } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { renamed } from '../spellings.ts';
import { rowOf, specRow } from '../summary.ts';

export const list = operation({
  name: 'list',
  description: 'List the specs, active ones first. A file that cannot be read is listed with its error.',
  effect: 'read',
  input: object({
    status: optional(choice([...folders, 'all'])),
    cursor: cursorArgument,
    limit: limitArgument,
  }),
  output: object({ specs: array(specRow), count: integer(), ...pageFields }),
  examples: [{}, { status: 'pending' }],
  adapt: (raw) => renamed(raw, { include_progress: null, folder: 'status' }),
  run: ({ status = 'all', cursor, limit }, { use }) => {
    const store = use(SpecStore);
    const files = store.files(status === 'all' ? ['active', 'pending', 'completed', 'archived'] : [status]);

    const { items, ...page } = paginate(files, { cursor, limit }, (file) => rowOf(store, file));
    return { specs: items, count: items.length, ...page };
  },
});
