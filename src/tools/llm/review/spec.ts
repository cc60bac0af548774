import { reviewTypeNames, specReview } from '../../../core/reviews/spec-review.ts';
import { SpecStore } from '../../../core/specs/store.ts';
import { choice, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { spec_id } from '../../specs/fields.ts';
import { withSpec } from '../../specs/sample.ts';
import { panelArguments, reportFields, reportOn } from './report.ts';

export const spec = operation({
  name: 'spec',
  description:
    "Review a plan. The default is full; quick never calls a model. Without tools, all of the user's providers are asked side by side, and 2 must agree if there are that many. With no provider it gives the structural findings.",
  effect: 'run',
  input: object({ spec_id, review_type: optional(choice(reviewTypeNames)), ...panelArguments }),
  output: object({ ...reportFields, review_type: optional(string()) }),
  given: withSpec,
  examples: [
    { review_type: 'quick' },
    { review_type: 'security', tools: ['anthropic', 'gemini'], dry_run: true },
  ],
  run: async (args, context) => {
    const { project, use } = context;
    const review = await specReview(project, use(SpecStore).open(args.spec_id), args.review_type ?? 'full');
    return reportOn(context, review, args);
  },
});
