import { featuresOf } from '../../core/llm/features.ts';
import { product } from '../../core/product.ts';
import { replyLimit } from '../../platform/paging.ts';
import { array, boolean, integer, object, record, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { ServedTools } from '../selection.ts';

export const capabilities = operation({
  name: 'capabilities',
  description: "Show this server's version, project, mode and feature flags.",
  effect: 'read',
  input: object({}),
  output: object({
    name: string(),
    version: string(),
    root: string(),
    toolsets: array(string()),
    read_only: boolean(),
    reply_limit: integer(),
    features: record(boolean()),
  }),
  examples: [{}],
  run: (_, { project, use }) => {
    const { toolsets, read_only } = use(ServedTools).selection;
    const features = featuresOf(project);
    const { name, version } = product;
    return { name, version, root: project.root, toolsets, read_only, reply_limit: replyLimit, features };
  },
});
