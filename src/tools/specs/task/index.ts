import { isAbsolute, resolve } from 'node:path';
import type { Project } from '../../../core/project.ts';
import { rootId, statusFrom } from '../../../core/specs/format.ts';
import { noNote } from '../../../core/specs/journal.ts';
import { specsFolder } from '../../../core/specs/location.ts';
import type { Arguments, Router } from '../../operation.ts';
import { adapter, notOffered, renamed } from '../spellings.ts';
import { add } from './add.ts';
import { block } from './block.ts';
import { complete } from './complete.ts';
import { completeBatch } from './complete-batch.ts';
import { addDependency, removeDependency } from './dependencies.ts';
import { info } from './info.ts';
import { list } from './list.ts';
import { move } from './move.ts';
import { next } from './next.ts';
import { prepare } from './prepare.ts';
import { prepareBatch } from './prepare-batch.ts';
import { remove } from './remove.ts';
import { resetBatch } from './reset-batch.ts';
import { sessionConfig } from './session-config.ts';
import { start } from './start.ts';
import { startBatch } from './start-batch.ts';
import { unblock } from './unblock.ts';
import { update } from './update.ts';
import { verify } from './verify.ts';

/** Setting a status is the action that leads to it, with all of that action's guards. */
function byStatus(args: Arguments): Arguments {
  const { status, note, ...rest } = args;
  const wanted = statusFrom(status);
  const said = note ?? (wanted === 'completed' ? noNote : `The status was set to ${wanted}.`);

  if (wanted === 'completed') return { completion_note: said, ...rest, action: 'complete' };
  if (wanted === 'blocked') return { reason: said, ...rest, action: 'block' };
  if (wanted === 'in_progress') return { note, ...rest, action: 'start' };
  return { ...args, action: 'update' };
}

const asWrittenForPython = adapter({
  update: byStatus,
  'update-status': byStatus,
  'update-estimate': byStatus,
  'update-metadata': byStatus,
  'add-requirement': ({ requirement_type: type, text, ...args }) => ({
    ...args,
    action: 'update',
    requirement: { type, text },
  }),
  'check-deps': (args) => ({ ...args, action: 'info' }),
  progress: (args) => ({
    task_id: rootId,
    ...renamed(args, { node_id: 'task_id', include_phases: null }),
    action: 'info',
  }),
  query: (args) => ({ ...args, action: 'list' }),
  'list-blocked': (args) => ({ ...args, action: 'list', status: 'blocked' }),
  hierarchy: (args) => ({ max_depth: 2, ...args, action: 'list' }),
  'metadata-batch': notOffered('Call update with metadata for each task. list gives their ids.'),
  'fix-verification-types': notOffered('Use spec(action="fix"), which repairs them.'),
});

/** Other tools say `name` and `path`. For the Python server, a `path` is the project or its specs. */
function withUsualNames(raw: Arguments, project: Project): Arguments {
  if (raw.action !== 'add' && raw.action !== 'update') return raw;

  const { path } = raw;
  const isPlace = (given: string): boolean =>
    isAbsolute(given) ||
    given.startsWith('..') ||
    [project.root, specsFolder(project)].includes(resolve(project.root, given));
  const isFile = typeof path === 'string' && !isPlace(path);
  return renamed(raw, isFile ? { name: 'title', path: 'file_path' } : { name: 'title' });
}

export const task: Router = {
  name: 'task',
  description: "Work a spec: prepare, start, then complete, which runs the task's checks.",
  actions: [
    next,
    prepare,
    start,
    complete,
    verify,
    block,
    unblock,
    list,
    info,
    add,
    update,
    move,
    remove,
    addDependency,
    removeDependency,
    prepareBatch,
    startBatch,
    completeBatch,
    resetBatch,
    sessionConfig,
  ],
  adapt: (raw, project) => asWrittenForPython(withUsualNames(raw, project), project),
};
