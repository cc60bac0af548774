import type { Router } from '../../operation.ts';
import { discover } from './discover.ts';
import { run } from './run.ts';

export const test: Router = {
  name: 'test',
  description: 'Run tests and get their counts and failures, or list them without running.',
  actions: [run, discover],
};
