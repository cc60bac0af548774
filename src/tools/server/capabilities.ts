import { product } from '../../core/product.ts';
import { replyLimit } from '../../platform/paging.ts';
import { array, boolean, integer, object, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { ServedTools } from '../selection.ts';

export const capabilities = operation({
  name: 'capabilities',
  description: "Show this server's version, project and mode.",
  effect: 'read',
  input: object({}),
  output: object({
    name: string(),
    version: string(),
    root: string(),
    toolsets: array(string()),
    read_only: boolean(),
    reply_limit: integer(),
  }),
  examples: [{}],
  run: (_, { project, use }) => {
    const { toolsets, read_only } = use(ServedTools).selection;
    return { ...product, root: project.root, toolsets, read_only, reply_limit: replyLimit };
  },
});
