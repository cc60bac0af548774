import type { Project } from '../project.ts';
import { type CheckRules, checkRules, checksOf, describeCheck } from '../specs/evidence/checks.ts';
import type { SpecNode } from '../specs/nodes.ts';
import type { Spec } from '../specs/spec.ts';
import type { Finding } from './findings.ts';
import type { ReviewRequest } from './panel.ts';
import { describeNode, describeSpec, labelled, reviewRequest } from './prompt.ts';
import type { Review } from './review.ts';
import { feasibilityFindings, generalFindings, securityFindings } from './spec-findings.ts';

interface ReviewType {
  description: string;
  /** What a model is asked to look for. A type without it calls none. */
  focus?: string;
  more: ((project: Project, spec: Spec) => Finding[])[];
}

export const reviewTypeNames = ['quick', 'full', 'security', 'feasibility'] as const;
export type ReviewTypeName = (typeof reviewTypeNames)[number];

export const reviewTypes: Record<ReviewTypeName, ReviewType> = {
  quick: { description: 'Structure only: validity, criteria, checks and verify nodes.', more: [] },
  full: {
    description: 'Whether the plan is complete, clear, in order, safe and feasible.',
    focus:
      'work that the mission needs and no task covers; tasks that two engineers would read differently; criteria that cannot be tested; wrong or missing dependencies; security and feasibility risks',
    more: [securityFindings, feasibilityFindings],
  },
  security: {
    description: 'Access control, untrusted input, secrets and data exposure.',
    focus:
      'missing authentication or authorization; untrusted input that reaches a query, command, path or page; the handling of secrets and personal data; unsafe defaults; abuse that no criterion rules out',
    more: [securityFindings],
  },
  feasibility: {
    description: 'Estimates, order, hidden work and risky assumptions.',
    focus:
      'estimates that do not fit the work; tasks too large to check; work that needs something that comes later or never; assumptions that may not hold; migration and roll-out work that is left out',
    more: [feasibilityFindings],
  },
};

function planned(node: SpecNode, rules: CheckRules): string {
  const fields = {
    Parent: node.parent,
    Status: node.status,
    After: node.blockedBy.join(', '),
    Hours: node.metadata.estimated_hours,
    Check: checksOf(node, rules).map(describeCheck),
  };
  return [describeNode(node), ...labelled(fields)].join('\n');
}

export async function specReview(project: Project, spec: Spec, type: ReviewTypeName): Promise<Review> {
  const { focus, more } = reviewTypes[type];
  const rules = await checkRules(project, spec.list);
  const structural = [
    ...(await generalFindings(project, spec, rules)),
    ...more.flatMap((find) => find(project, spec)),
  ];

  const prepare = async (): Promise<ReviewRequest> => {
    const nodes = spec.list.filter((node) => node !== spec.root);
    const plan = nodes.map((node) => planned(node, rules)).join('\n\n');
    const brief = {
      task: `You review a software plan before it is built. Look for ${focus}.`,
      whenTooLarge: 'Split the spec into several, and review each.',
    };
    return reviewRequest(project, brief, { spec: describeSpec(spec), plan }, structural);
  };

  return {
    kind: 'spec',
    name: `${spec.id} ${type}`,
    facts: { spec_id: spec.id, review_type: type },
    structural,
    prepare: focus ? prepare : undefined,
  };
}
