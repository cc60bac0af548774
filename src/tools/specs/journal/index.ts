import type { Router } from '../../operation.ts';
import { adapter } from '../spellings.ts';
import { add } from './add.ts';
import { list } from './list.ts';

export const journal: Router = {
  name: 'journal',
  description: "Record and read a spec's decisions and deviations, for whoever continues it.",
  actions: [add, list],
  adapt: adapter({ 'list-unjournaled': (args) => ({ ...args, action: 'list' }) }),
};
