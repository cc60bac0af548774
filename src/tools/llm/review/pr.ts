import { draftPullRequest } from '../../../core/reviews/pull-request.ts';
import { integer, object, optional, string } from '../../../platform/schema.ts';
import { counted } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { spec_id } from '../../specs/fields.ts';
import { openCurrentSpec } from '../../specs/open.ts';
import { withSpec } from '../../specs/sample.ts';
import { baseArgument } from '../fields.ts';

export const pr = operation({
  name: 'pr',
  description:
    "Draft a pull request's title and body from the spec, journal, evidence and commits. It calls no model and opens nothing. A long body is abridged, and body_file has the rest.",
  effect: 'read',
  input: object({ spec_id, base: baseArgument }),
  output: object({
    title: string(),
    body: string(),
    body_file: optional(string()),
    base: optional(string()),
    commit_count: integer(),
  }),
  given: withSpec,
  examples: [{}],
  run: async ({ spec_id, base }, { project, use, warn }) => {
    const { uncommitted, ...draft } = await draftPullRequest(
      project,
      openCurrentSpec({ use, warn }, spec_id),
      base,
    );
    if (uncommitted > 0) warn(`The commits lack the changes in ${counted(uncommitted, 'file')}.`);
    return draft;
  },
});
