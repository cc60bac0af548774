import { clip } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { type CheckRules, checkRules } from '../specs/evidence/checks.ts';
import { isFidelityNode } from '../specs/evidence/criteria.ts';
import { standingOfChecks } from '../specs/evidence/standing.ts';
import { journalOf } from '../specs/journal.ts';
import type { SpecNode } from '../specs/nodes.ts';
import { idsOf } from '../specs/nodes.ts';
import { isObjection, type Judgement } from './consensus.ts';
import { fidelityFindings, materialFindings } from './fidelity-findings.ts';
import { type Exhibit, materialOf } from './material.ts';
import type { ReviewRequest } from './panel.ts';
import { PastReviews } from './past-reviews.ts';
import { plannedPaths, within } from './planned-files.ts';
import { describeNode, describeSpec, largestPart, reviewRequest } from './prompt.ts';
import type { Review } from './review.ts';
import { contextOf, type Scope } from './scope.ts';
import { recordPass, withdrawPasses } from './verify-nodes.ts';

const brief = {
  task: 'You check whether code does what its tasks require. Hold each acceptance criterion against the code and the checks, and report every one that is unmet or that the material does not show to be met. Also report defects, and changes that no task or journal entry accounts for. A journal entry or a comment is a claim, not proof.',
  whenTooLarge: 'Review one phase or task.',
};

const whyNotEvidence =
  "A pass counts only from all of the user's providers, at no lower a threshold than usual. Leave out tools, model and consensus_threshold; the user can change llm.providers.";

/** The tasks' own changes, then changes that belong to no task, then planned files that did not change. */
function exhibitsFor(
  { root }: Project,
  { files, tree, changes, loose }: Scope,
  tasks: SpecNode[],
): Exhibit[] {
  const paths = files ?? tasks.flatMap((node) => plannedPaths(root, node));
  const isWanted = within(paths);
  const mayBeAnywhere = tasks.some(
    (node) => node.children.length === 0 && plannedPaths(root, node).length === 0,
  );

  const own = changes.filter(({ path }) => isWanted(path));
  const changed = new Set(changes.map(({ path }) => path));
  const asked = files ? [...tree.files.keys()].filter(isWanted) : [...new Set(paths)];
  const unchanged = asked.filter((path) => tree.files.has(path) && !changed.has(path));
  return [
    ...new Set([...own, ...(mayBeAnywhere ? changes : loose)]),
    ...unchanged.map((path): Exhibit => ({ path, isUnchanged: true, isOptional: !files })),
  ];
}

async function partsFor(
  project: Project,
  scope: Scope,
  tasks: SpecNode[],
  rules: CheckRules,
): Promise<Record<string, string>> {
  const { spec, nodes, tree } = scope;
  const context = contextOf(scope, tasks);
  const verifiers = scope.files
    ? []
    : nodes.filter((node) => node.type === 'verify' && !isFidelityNode(node));
  const ids = new Set([...context, ...tasks].map(({ id }) => id));

  const checks = (await standingOfChecks(project, spec, tree, [...tasks, ...verifiers], rules)).map(
    ({ node, name, standing, evidence }) =>
      [`${node.id}, ${name}: ${standing}`, evidence?.tests && JSON.stringify(evidence.tests), evidence?.note]
        .filter(Boolean)
        .join(' '),
  );
  const journal = journalOf(spec)
    .filter(({ task_id, entry_type }) => (task_id ? ids.has(task_id) : entry_type !== 'status_change'))
    .map(
      ({ task_id = 'spec', entry_type, title, content }) => `${task_id}, ${entry_type}: ${title}. ${content}`,
    );

  return {
    spec: describeSpec(spec),
    context: context.map(describeNode).join('\n\n'),
    tasks: tasks.map(describeNode).join('\n\n'),
    checks: checks.join('\n'),
    journal: clip(journal.join('\n'), largestPart / 10),
  };
}

export async function fidelityReview(project: Project, scope: Scope, incremental = false): Promise<Review> {
  const { spec, top, files, base, changes } = scope;
  const rules = await checkRules(project, scope.nodes);
  const about = top?.id ?? (files ? 'files' : 'spec');
  let remember: ((judgement: Judgement) => Promise<void>) | undefined;

  const review: Review = {
    kind: 'fidelity',
    name: `${spec.id} ${about} fidelity`,
    facts: {
      spec_id: spec.id,
      scope: about,
      base: base?.slice(0, 12),
      task_count: scope.tasks.length,
      changed_files: changes.length,
    },
    structural: await fidelityFindings(project, scope, rules),

    async prepare(panel): Promise<ReviewRequest | Judgement> {
      if (panel.isLenient && scope.verifies.length > 0) review.facts.not_evidence = whyNotEvidence;

      const past = new PastReviews(project, scope, panel);
      const tasks = incremental ? past.changedTasks() : scope.tasks;
      if (incremental) review.facts.skipped_tasks = scope.tasks.length - tasks.length;
      if (tasks.length === 0 && scope.tasks.length > 0)
        return { verdict: 'pass', reviewers: [], findings: [] };

      const material = await materialOf(project, base, exhibitsFor(project, scope, tasks));
      review.structural.push(...materialFindings(project, tasks, material));

      const parts = {
        ...(await partsFor(project, scope, tasks, rules)),
        code: material.text || 'No code has changed.',
      };
      const request = reviewRequest(project, brief, parts, review.structural);
      const earlier = incremental ? past.judgementOf(request) : undefined;
      if (earlier) review.facts.skipped_tasks = scope.tasks.length;
      else remember = (judgement) => past.remember(tasks, request, judgement);
      return earlier ?? request;
    },

    async conclude(judgement, panel) {
      const passes = judgement.verdict === 'pass';
      if (passes || isObjection(judgement)) await remember?.(judgement);
      if (isObjection(judgement)) await withdrawPasses(project, scope);
      if (!passes || panel.isLenient || scope.verifies.length === 0) return {};

      await recordPass(project, scope, judgement);
      return { evidence_for: idsOf(scope.verifies) };
    },
  };
  return review;
}
