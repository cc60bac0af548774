import { FoundryError } from '../../platform/errors.ts';
import { array, choice, type Infer, integer, object, optional, string } from '../../platform/schema.ts';
import { clip } from '../../platform/text.ts';
import { ask } from '../llm/ask.ts';
import type { CallOptions, ModelRequest } from '../llm/exchange.ts';
import { labelOf, type Provider } from '../llm/providers.ts';
import type { Project } from '../project.ts';
import { type Reviewer, votes } from './consensus.ts';
import { byGravity, type Finding, severities } from './findings.ts';

export const opinionSchema = object({
  findings: array(
    object({
      severity: choice(severities),
      message: string('What is wrong, in one or two sentences'),
      task_id: optional(string()),
      file: optional(string()),
      line: optional(integer()),
      suggestion: optional(string()),
    }),
  ),
  summary: string('One or two sentences'),
  verdict: choice(votes),
});

export type ReviewRequest = ModelRequest<Infer<typeof opinionSchema>>;

export interface Opinion {
  reviewer: Reviewer;
  findings: Finding[];
  failure?: FoundryError;
}

const mostFindings = 100;

/** One seat's opinion, from the first of its providers that answers. A failure is an opinion with no vote. */
export async function opinionOf(
  project: Project,
  seat: Provider[],
  request: ReviewRequest,
  options: CallOptions,
): Promise<Opinion> {
  try {
    const { provider: id, model, value } = await ask(project, seat, request, options);
    const { findings, summary, verdict } = value as Infer<typeof opinionSchema>;
    const provider = labelOf({ id, model });
    const contradictsItself = verdict === 'pass' && findings.some(({ severity }) => severity !== 'minor');

    const clipped = findings.map(({ message, task_id, file, suggestion, ...rest }) => ({
      ...rest,
      message: clip(message, 800),
      task_id: task_id && clip(task_id, 100),
      file: file && clip(file, 300),
      suggestion: suggestion && clip(suggestion, 500),
      raised_by: [provider],
    }));

    return {
      reviewer: { provider, verdict: contradictsItself ? 'partial' : verdict, summary: clip(summary, 400) },
      findings: clipped.sort(byGravity).slice(0, mostFindings),
    };
  } catch (error) {
    if (!(error instanceof FoundryError) || options.signal.aborted) throw error;

    const reviewer = { provider: seat.map(labelOf).join(', '), error: clip(error.message, 600) };
    return { reviewer, findings: [], failure: error };
  }
}
