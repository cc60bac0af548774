import { SpecStore } from '../../../core/specs/store.ts';
import {
  type AttemptResult,
  completeBatch as recordAttempts,
} from '../../../core/specs/work/batch-completion.ts';
import { Session } from '../../../core/specs/work/session.ts';
import { FoundryError } from '../../../platform/errors.ts';
import {
  anything,
  array,
  boolean,
  integer,
  object,
  optional,
  record,
  string,
} from '../../../platform/schema.ts';
import { clip, clipMiddle } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { autonomous, confirm, progress, prose, spec_id, task_id } from '../fields.ts';
import { withSpec } from '../sample.ts';

const attempt = object({ task_id, success: boolean(), completion_note: prose });

function shown(result: AttemptResult): object {
  if (result.status !== 'error') return result;
  return { status: 'error', error_code: result.error.code, error: clip(result.error.message, 200) };
}

/** The call fails when it leaves a task undone that it was asked to complete, and says what it did record. */
function incomplete(
  results: Map<string, AttemptResult>,
  data: Record<string, unknown>,
): FoundryError | undefined {
  const errors = [...results.values()].flatMap((result) => (result.status === 'error' ? [result.error] : []));
  const [first] = errors;
  if (!first) return undefined;

  const states = [...results].map(
    ([id, result]) =>
      `${id} ${result.status === 'error' ? `NOT completed (${result.error.code})` : result.status}`,
  );
  const causes = [...new Set(errors.map(({ message }) => message))].slice(0, 5);
  const message = [
    `${states.join('; ')}.`,
    ...causes.map((cause) => clipMiddle(cause, 3_000 / causes.length)),
  ].join('\n');
  return new FoundryError(first.code, message, `The others are saved. ${first.remediation}`, data);
}

export const completeBatch = operation({
  name: 'complete-batch',
  description:
    'Record how several tasks went, even ones that wait for each other. A success is completed only if its checks pass; a failure counts as one of three attempts. If any task is refused the call fails, and the others are still saved.',
  effect: 'run',
  input: object({ spec_id, completions: array(attempt, undefined, { minItems: 1, maxItems: 100 }), confirm }),
  output: object({
    spec_id: string(),
    results: record(anything()),
    completed_count: integer(),
    failed_count: integer(),
    progress,
    autonomous: optional(autonomous),
  }),
  given: withSpec,
  examples: [
    {
      completions: [
        { task_id: 'task-1-1', success: true, completion_note: 'toggle() flips PA5.' },
        { task_id: 'task-1-2', success: false, completion_note: 'The data sheet is missing.' },
      ],
    },
  ],
  run: async ({ spec_id, completions, confirm }, { project, call, use }) => {
    const spec = use(SpecStore).open(spec_id);
    const results = await recordAttempts(project, call, spec, completions, confirm);
    const count = (wanted: string): number =>
      [...results.values()].filter(({ status }) => status === wanted).length;

    const data = {
      spec_id: spec.id,
      results: Object.fromEntries([...results].map(([id, result]) => [id, shown(result)])),
      completed_count: count('completed'),
      failed_count: count('failed'),
      progress: use(SpecStore).open(spec.id).progress,
      autonomous: use(Session).autonomous,
    };

    const refusal = incomplete(results, data);
    if (refusal) throw refusal;
    return data;
  },
});
