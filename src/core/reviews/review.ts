import { FoundryError } from '../../platform/errors.ts';
import type { Call } from '../call.ts';
import type { Cost, Settlement } from '../llm/exchange.ts';
import { type Features, featuresOf, switchedOff } from '../llm/features.ts';
import { asJob, type StillRunning } from '../llm/job.ts';
import { type Preview, preview } from '../llm/preview.ts';
import { inDollars, totalOf } from '../llm/prices.ts';
import { labelOf, type Provider } from '../llm/providers.ts';
import { tryChooseProviders, type Wish } from '../llm/selection.ts';
import type { Project } from '../project.ts';
import { Allowance, type ReviewKind } from './allowance.ts';
import { mergeFindings, type Verdict, verdictOf } from './consensus.ts';
import type { Finding } from './findings.ts';
import { type Listing, listFindings } from './listing.ts';
import { opinionOf, type Reviewer, type ReviewRequest } from './panel.ts';

export interface PanelWish extends Wish {
  threshold?: number;
  dryRun?: boolean;
}

export interface Panel {
  /** Each seat gives one opinion. Its later providers are fallbacks. */
  seats: Provider[][];
  threshold: number;
}

/** What the models made of a review. */
export interface Judgement {
  verdict: Verdict;
  reviewers: Reviewer[];
  findings: Finding[];
}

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
  conclude?(judgement: Judgement): Promise<Record<string, unknown>>;
}

export interface Report extends Listing {
  verdict: Verdict;
  reviewers?: Reviewer[];
  consensus_threshold?: number;
  cost_usd?: number | string;
  /** Why no model had a say. */
  fallback_reason?: string;
}

const needs: Record<ReviewKind, (keyof Features)[]> = {
  spec: ['llm_tools'],
  fidelity: ['llm_tools', 'llm_fidelity_review'],
};

/** Who would review, or why nobody would. */
export function panelFor(project: Project, kind: ReviewKind, wish: PanelWish = {}): Panel | FoundryError {
  const providers = switchedOff(project, ...needs[kind]) ?? tryChooseProviders(project, wish);
  if (providers instanceof FoundryError) return providers;

  const seats = featuresOf(project).llm_multi_provider
    ? providers.map((provider) => [provider])
    : [providers];
  return { seats, threshold: wish.threshold ?? Math.min(2, seats.length) };
}

function structuralReport(
  project: Project,
  { name, facts, structural }: Review,
  absence?: FoundryError,
): Report {
  const fallback_reason = absence && `${absence.message} ${absence.remediation}`;
  return { ...facts, verdict: 'unknown', fallback_reason, ...listFindings(project, name, structural) };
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
    ...(await review.conclude?.(judgement)),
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

/** Gives a review's structural findings, with the judgement of the user's providers if there are any. */
export async function runReview(
  project: Project,
  call: Call,
  review: Review,
  wish: PanelWish,
): Promise<(Report & ({ status: 'completed' } | Preview)) | StillRunning> {
  const panel = panelFor(project, review.kind, wish);
  const withoutCall = (report: Report): Report & ({ status: 'completed' } | Preview) =>
    wish.dryRun
      ? { status: 'dry_run', ...report, recipients: [], prompt: '' }
      : { status: 'completed', ...report };

  if (panel instanceof FoundryError) {
    const isWhole = wish.dryRun || !review.prepare;
    return withoutCall((isWhole ? structuralReport : fallBack)(project, review, panel));
  }

  const request = await review.prepare?.(panel);
  if (!request || 'verdict' in request) {
    return withoutCall(
      request && !wish.dryRun
        ? await finish(project, review, panel, request, 0)
        : structuralReport(project, review),
    );
  }
  if (wish.dryRun)
    return { ...structuralReport(project, review), ...preview(project, panel.seats.flat(), request) };

  const command = `review ${review.name} with ${panel.seats.flat().map(labelOf).join(', ')}`;
  return asJob(project, call, command, (log, signal) =>
    convene(project, review, panel, request, signal, (note) => log.write(`${note}\n`)),
  );
}
