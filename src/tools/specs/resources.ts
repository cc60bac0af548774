import { type Folder, folders } from '../../core/specs/format.ts';
import { journalOf } from '../../core/specs/journal.ts';
import { SpecStore } from '../../core/specs/store.ts';
import type { Context } from '../operation.ts';
import type { ResourceKind } from '../toolset.ts';
import { rowOf } from './summary.ts';
import { templates } from './templates.ts';

const mimeType = 'application/json';

/** An item a line, so that a page ends between two. */
function jsonList(key: string, items: unknown[]): string {
  return `{"count":${items.length},"${key}":[${items.map((item) => JSON.stringify(item)).join(',\n')}]}`;
}

function listing({ use }: Context, among: readonly Folder[]): string {
  const store = use(SpecStore);
  return jsonList(
    'specs',
    store.files(among).map((file) => rowOf(store, file)),
  );
}

const all: ResourceKind = {
  uri: 'foundry://specs/',
  name: 'specs',
  description: 'Every spec, with its progress.',
  mimeType,
  read: (_, context) => listing(context, folders),
};

const byStatus: ResourceKind = {
  uri: 'foundry://specs/{status}/',
  name: 'specs-by-status',
  description: 'The pending, active, completed or archived specs.',
  mimeType,
  list: () => folders.map((folder) => ({ uri: `foundry://specs/${folder}/`, name: `${folder} specs` })),
  read: ({ status }, context) => {
    const folder = folders.find((name) => name === status);
    return folder && listing(context, [folder]);
  },
};

const one: ResourceKind = {
  uri: 'foundry://specs/{status}/{spec_id}',
  name: 'spec',
  description: "A spec's file.",
  mimeType,
  list: ({ use }) =>
    use(SpecStore)
      .files(['active', 'pending'])
      .map(({ id, folder }) => ({ uri: `foundry://specs/${folder}/${encodeURIComponent(id)}`, name: id })),
  read: ({ status, spec_id }, { use }) => {
    const file = use(SpecStore)
      .files()
      .find(({ id, folder }) => id === spec_id && folder === status);
    return file && { file: use(SpecStore).pathOf(file) };
  },
};

const journal: ResourceKind = {
  uri: 'foundry://specs/{spec_id}/journal',
  name: 'spec-journal',
  description: "A spec's journal, newest first.",
  mimeType,
  list: ({ use }) =>
    use(SpecStore)
      .files(['active'])
      .map(({ id }) => ({ uri: `foundry://specs/${encodeURIComponent(id)}/journal`, name: `${id} journal` })),
  read: ({ spec_id }, { use }) => jsonList('journal', journalOf(use(SpecStore).open(spec_id))),
};

const outlines: ResourceKind = {
  uri: 'foundry://templates/',
  name: 'spec-templates',
  description: 'Outlines of plans, as the phases of spec create.',
  mimeType,
  read: () =>
    jsonList(
      'templates',
      Object.entries(templates).map(([id, phases]) => ({ id, phases })),
    ),
};

export const resources = [all, byStatus, one, journal, outlines];
