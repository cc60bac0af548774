import { configurationOf } from '../../../core/llm/configuration.ts';
import { votes } from '../../../core/reviews/consensus.ts';
import { severities } from '../../../core/reviews/findings.ts';
import { type Review, runReview } from '../../../core/reviews/review.ts';
import {
  array,
  choice,
  type InferShape,
  integer,
  object,
  optional,
  string,
  unlisted,
} from '../../../platform/schema.ts';
import { counted } from '../../../platform/text.ts';
import type { Context } from '../../operation.ts';
import { costField, dryRunArgument, modelCallFields } from '../fields.ts';

export const panelArguments = {
  tools: optional(array(string(), 'Providers, as ID or ID:MODEL', { maxItems: 9 })),
  model: unlisted(string('The model of the first provider')),
  consensus_threshold: optional(integer(undefined, { minimum: 1, maximum: 9 })),
  dry_run: dryRunArgument,
};

export const reportFields = {
  ...modelCallFields,
  spec_id: optional(string()),
  verdict: optional(choice([...votes, 'unknown'])),
  consensus_threshold: optional(integer()),
  reviewers: optional(
    array(
      object({
        provider: string(),
        verdict: optional(choice(votes)),
        summary: optional(string()),
        error: optional(string()),
      }),
    ),
  ),
  findings: optional(
    array(
      object({
        severity: choice(severities),
        code: optional(string()),
        message: string(),
        task_id: optional(string()),
        file: optional(string()),
        line: optional(integer()),
        suggestion: optional(string()),
        raised_by: array(string()),
      }),
    ),
  ),
  finding_count: optional(integer()),
  findings_file: optional(string()),
  cost_usd: optional(costField),
};

/** Runs a review, and says in the envelope whether a model had a part in it. */
export async function reportOn(
  { project, call, warn, addMeta }: Context,
  review: Review,
  { tools, model, consensus_threshold, dry_run }: InferShape<typeof panelArguments>,
): Promise<InferShape<typeof reportFields>> {
  const wish = { providers: tools, model, threshold: consensus_threshold, dryRun: dry_run };
  for (const warning of configurationOf(project).warnings) warn(warning);

  const report = await runReview(project, call, review, wish);
  if (report.status === 'running') return report;

  const { meta, ...data } = report;
  const { verdict, reviewers, consensus_threshold: needed } = data;
  addMeta(meta);

  if (verdict === 'unknown' && reviewers && needed) {
    const answers = counted(reviewers.filter((reviewer) => reviewer.verdict).length, 'answer');
    warn(`The verdict is unknown: no ${needed} agree among ${answers}.`);
  }

  const dissenters = reviewers?.filter((reviewer) => reviewer.verdict && reviewer.verdict !== 'pass') ?? [];
  if (verdict === 'pass' && dissenters.length > 0) {
    warn(
      `It passed against the vote of ${dissenters.map(({ provider }) => provider).join(', ')}. Read the findings.`,
    );
  }
  return data;
}
