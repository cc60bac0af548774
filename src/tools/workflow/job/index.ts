import type { Router } from '../../operation.ts';
import { cancel } from './cancel.ts';
import { diagnostics } from './diagnostics.ts';
import { list } from './list.ts';
import { log } from './log.ts';
import { wait } from './wait.ts';

export const job: Router = {
  name: 'job',
  description: 'Follow a run that answered running, or read and search its full log.',
  actions: [wait, log, diagnostics, cancel, list],
};
