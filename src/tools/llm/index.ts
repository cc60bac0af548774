import type { Toolset } from '../toolset.ts';
import { provider } from './provider/index.ts';
import { review } from './review/index.ts';

export const llm: Toolset = {
  name: 'llm',
  instructions:
    'review and provider execute send code to a model and may cost money; dry_run shows both. A verdict of unknown is not a pass.',
  tools: [provider, review],
};
