import type { Router } from '../../operation.ts';
import { adapter } from '../spellings.ts';
import { activate, archive, complete, move } from './moves.ts';
import { state } from './state.ts';

export const lifecycle: Router = {
  name: 'lifecycle',
  description: 'Activate a spec to work on it, and file it when done.',
  actions: [activate, complete, archive, move, state],
  adapt: adapter(),
};
