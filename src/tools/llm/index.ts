import type { Toolset } from '../toolset.ts';
import { provider } from './provider/index.ts';

export const llm: Toolset = {
  name: 'llm',
  tools: [provider],
};
