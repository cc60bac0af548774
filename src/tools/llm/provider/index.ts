import type { Router } from '../../operation.ts';
import { execute } from './execute.ts';
import { list } from './list.ts';
import { status } from './status.ts';

export const provider: Router = {
  name: 'provider',
  description: 'Ask another model that the user configured.',
  actions: [list, status, execute],
};
