import { panelFor } from '../../../core/reviews/seating.ts';
import { reviewTypeNames, reviewTypes } from '../../../core/reviews/spec-review.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { array, boolean, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';

export const listPlanTools = operation({
  name: 'list-plan-tools',
  description: 'List the types of spec review, and whether each would call a model now.',
  effect: 'read',
  input: object({}),
  output: object({
    plan_tools: array(object({ review_type: string(), description: string(), calls_model: boolean() })),
    fallback_reason: optional(string()),
  }),
  examples: [{}],
  run: (_, { project }) => {
    const panel = panelFor(project, 'spec');
    const fallback_reason = panel instanceof FoundryError ? panel.message : undefined;

    const plan_tools = reviewTypeNames.map((review_type) => {
      const { description, focus } = reviewTypes[review_type];
      return { review_type, description, calls_model: focus !== undefined && !fallback_reason };
    });
    return { plan_tools, fallback_reason };
  },
});
