import { FoundryError } from '../../platform/errors.ts';
import type { Call } from '../call.ts';
import type { Cost, Settlement } from '../llm/exchange.ts';
import { featuresOf } from '../llm/features.ts';
import { asJob, type StillRunning } from '../llm/job.ts';
import { type Preview, preview } from '../llm/preview.ts';
import { inDollars, totalOf } from '../llm/prices.ts';
import { labelOf } from '../llm/providers.ts';
import type { Project } from '../project.ts';
import { Allowance, type ReviewKind } from './allowance.ts';
import { type Judgement, mergeFindings, type Reviewer, type Verdict, verdictOf } from './consensus.ts';
import type { Finding } from './findings.ts';
import { type Listing, listFindings } from './listing.ts';
import { opinionOf, type ReviewRequest } from './panel.ts';
import { type Panel, type PanelWish, panelFor } from './seating.ts';

export interface Review {
  kind: ReviewKind;
  /** Names the job, and the file of findings that do not fit the reply. */
  name: string;
  /** Fields for the reply. */
  facts: Record<string, unknown>;
  structural: Finding[];
  /** Made only if a model may be asked. A judgement in its place is one that needs no new call. */
  prepare?(panel: Panel): Promise<ReviewRequest | Judgement>;
  /** Acts on a judgement, and returns more fields for the reply. */
  conclude?(judgement: Judgement, panel: Panel): Promise<Record<string, unknown>>;
}

export interface Report extends Listing {
  verdict: Verdict;
  reviewers?: Reviewer[];
  consensus_threshold?: number;
  cost_usd?: number | string;
  /** For the envelope. It travels with the report, because a job may be what delivers that. */
  meta: { llm_available: boolean; fallback_reason?: string; features_disabled?: string[] };
}

const lostWithoutModel: Record<ReviewKind, string[]> = {
  spec: ['model_findings', 'verdict'],
  fidelity: ['model_findings', 'verdict', 'fidelity_evidence'],
};

function structuralReport(
  project: Project,
  { kind, name, facts, structural }: Review,
  absence?: FoundryError,
): Report {
  const meta = {
    llm_available: !absence,
    fallback_reason: absence && `${absence.message} ${absence.remediation}`,
    features_disabled: absence && lostWithoutModel[kind],
  };
  return { ...facts, verdict: 'unknown', meta, ...listFindings(project, name, structural) };
}

function fallBack(project: Project, review: Review, absence: FoundryError): Report {
  if (!featuresOf(project).llm_data_only_fallback) throw absence;
  return structuralReport(project, review, absence);
}

async function finish(
  project: Project,
  review: Review,
  panel: Panel,
  given: Judgement,
  cost: Cost,
): Promise<Report> {
  const isRuledOut =
    given.verdict === 'pass' && review.structural.some(({ severity }) => severity === 'critical');
  const judgement = isRuledOut ? { ...given, verdict: 'partial' as const } : given;

  return {
    ...review.facts,
    verdict: judgement.verdict,
    consensus_threshold: panel.threshold,
    reviewers: judgement.reviewers,
    cost_usd: inDollars(cost),
    meta: { llm_available: true },
    ...(await review.conclude?.(judgement, panel)),
    ...listFindings(project, review.name, [...judgement.findings, ...review.structural]),
  };
}

async function convene(
  project: Project,
  review: Review,
  panel: Panel,
  request: ReviewRequest,
  signal: AbortSignal,
  onNote: (note: string) => void,
): Promise<Report> {
  const giveBack = await project.use(Allowance).take(review.kind);
  const costs: Cost[] = [];
  const settle = (settlement: Settlement): void => {
    if (settlement.outcome !== 'rejected') costs.push('cost' in settlement ? settlement.cost : 'unknown');
  };

  const opinions = await Promise.all(
    panel.seats.map(async (seat) => {
      const opinion = await opinionOf(project, seat, request, { signal, onNote, reserve: () => settle });
      onNote(opinion.reviewer.error ?? `${opinion.reviewer.provider} votes ${opinion.reviewer.verdict}.`);
      return opinion;
    }),
  );
  if (costs.length === 0) await giveBack();

  const reviewers = opinions.map(({ reviewer }) => reviewer);
  const cast = reviewers.flatMap(({ verdict }) => verdict ?? []);
  const failure = opinions[0]?.failure;
  if (failure && cast.length === 0) {
    return { ...fallBack(project, review, failure), reviewers, cost_usd: inDollars(totalOf(costs)) };
  }

  const findings = mergeFindings(opinions.flatMap((opinion) => opinion.findings));
  const judgement = { verdict: verdictOf(cast, panel.threshold), reviewers, findings };
  return finish(project, review, panel, judgement, totalOf(costs));
}

function ifTooLarge(error: unknown): FoundryError {
  if (error instanceof FoundryError && error.code === 'LIMIT_EXCEEDED') return error;
  throw error;
}

async function rehearse(
  project: Project,
  review: Review,
  panel: Panel | FoundryError,
): Promise<Report & Preview> {
  const request = panel instanceof FoundryError ? panel : await review.prepare?.(panel).catch(ifTooLarge);
  const absence = request instanceof FoundryError ? request : undefined;
  const shown =
    'seats' in panel && request && 'messages' in request
      ? preview(project, panel.seats.flat(), request)
      : preview(project, [], { messages: [] });

  return { ...shown, ...structuralReport(project, review, absence) };
}

/** Gives a review's structural findings, with the judgement of the user's providers if there are any. */
export async function runReview(
  project: Project,
  call: Call,
  review: Review,
  wish: PanelWish,
): Promise<(Report & ({ status: 'completed' } | Preview)) | StillRunning> {
  const panel = panelFor(project, review.kind, wish);
  if (wish.dryRun) return rehearse(project, review, panel);

  const absence = panel instanceof FoundryError ? panel : undefined;
  if (!review.prepare) return { status: 'completed', ...structuralReport(project, review, absence) };
  if (panel instanceof FoundryError) return { status: 'completed', ...fallBack(project, review, panel) };

  const request = await review.prepare(panel);
  if ('verdict' in request)
    return { status: 'completed', ...(await finish(project, review, panel, request, 0)) };

  const command = `review ${review.name} with ${panel.seats.flat().map(labelOf).join(', ')}`;
  return asJob(project, call, command, (log, signal) =>
    convene(project, review, panel, request, signal, (note) => log.write(`${note}\n`)),
  );
}
