import type { Router } from '../../operation.ts';
import { callees } from './callees.ts';
import { callers } from './callers.ts';
import { findClass, findFunction } from './find.ts';
import { impact } from './impact.ts';
import { outline } from './outline.ts';
import { searchDocs } from './search-docs.ts';
import { trace } from './trace.ts';

export const code: Router = {
  name: 'code',
  description: 'Ask about code instead of reading files. With no symbol, impact takes the working diff.',
  actions: [findFunction, findClass, outline, callers, callees, trace, impact, searchDocs],
  // foundry-mcp's callers send `depth` with every action.
  adapt: ({ depth, ...rest }) =>
    /^(?:find|outline|search)/.test(String(rest.action)) || depth === undefined ? rest : { ...rest, depth },
};
