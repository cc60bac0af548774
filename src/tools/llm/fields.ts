import {
  anything,
  array,
  boolean,
  choice,
  integer,
  object,
  optional,
  string,
} from '../../platform/schema.ts';

export const dryRunArgument = optional(boolean('Show what would be sent'));

export const baseArgument = optional(string('Git revision to compare with', { maxLength: 500 }));

/** Dollars, "unknown" or "unmetered". */
export const costField = anything();

export const rosterFields = {
  id: string(),
  available: boolean(),
  model: optional(string()),
  base_url: optional(string()),
  installed: optional(boolean()),
  reason: optional(string()),
};

/** What a call that waits for a model may answer in place of its result: that it runs on, or a dry run. */
export const modelCallFields = {
  status: choice(['completed', 'running', 'dry_run']),
  job_id: optional(string()),
  next: optional(string()),
  recipients: optional(
    array(
      object({
        provider: string(),
        model: optional(string()),
        destination: string(),
        input_tokens: integer(),
        estimated_cost_usd: costField,
        max_cost_usd: costField,
        payload_file: string(),
      }),
    ),
  ),
  prompt: optional(string()),
};
