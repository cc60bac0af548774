import { FoundryError } from '../../../platform/errors.ts';
import { isRecord } from '../../../platform/schema.ts';
import { clipMiddle, quoted } from '../../../platform/text.ts';
import type { Call } from '../../call.ts';
import { learnFromChecks } from '../../memory/unasked/task-failures.ts';
import type { Project } from '../../project.ts';
import type { Draft } from '../draft.ts';
import {
  type CheckRules,
  checkRules,
  checksOf,
  describeCheck,
  type Verification,
} from '../evidence/checks.ts';
import { fitsCriteria } from '../evidence/criteria.ts';
import { addEvidence, type Evidence, evidenceOf, sameCheck } from '../evidence/evidence.ts';
import { outdatedBy } from '../evidence/outdated.ts';
import { asRefusal, type Proof, prove, type Waiver } from '../evidence/prove.ts';
import { addEntry } from '../journal.ts';
import { isWork, type SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { SpecStore } from '../store.ts';
import { reopen } from './blockers.ts';
import { alreadyCompleted } from './claims.ts';
import { requireClear } from './obstacles.ts';
import { Session } from './session.ts';

export interface Completion {
  task_id: string;
  note: string;
  waiver?: Waiver;
}

export interface Proven {
  verification: Verification;
  evidence: Evidence[];
}

export type Completed = Proven & { completed_at: string };

function verdictOn(evidence: Evidence[]): Proven {
  if (evidence.some(({ result }) => result === 'waived')) return { verification: 'waived', evidence };
  return { verification: evidence.length > 0 ? 'verified' : 'unverified', evidence };
}

/** A parent that completed with its last child may be completed again, which journals the note. */
function completable(spec: Spec, id: string): SpecNode {
  const node = spec.node(id);
  if (node.status === 'completed' && isWork(node)) throw alreadyCompleted(node);

  requireClear(spec, id);
  return node;
}

/** A pass also settles that check's failure on any completed node, which nobody would otherwise come back to. */
function saveEvidence(draft: Draft, node: SpecNode, evidence: Evidence[]): void {
  const passed = new Set<unknown>(
    evidence.filter(({ result }) => result === 'passed').map(({ check }) => check),
  );
  const isSettled = ({ status, metadata }: SpecNode): boolean =>
    status === 'completed' && isRecord(metadata.last_failure) && passed.has(metadata.last_failure.check);

  addEvidence(draft, node.id, evidence);
  for (const { id, metadata } of [node, ...(passed.size > 0 ? draft.original.list.filter(isSettled) : [])]) {
    if (metadata.last_failure) draft.set(id, {}, { last_failure: undefined });
  }
}

/** Saves a proof on its node: the evidence, or else the failure for the next `prepare` to show. */
function record(draft: Draft, node: SpecNode, proof: Proof, rules: CheckRules): Proven | FoundryError {
  if (proof instanceof FoundryError) {
    const digest = clipMiddle(draft.mask(proof.message), 1_200);
    const last_failure = { time: draft.now, check: proof.details.check, digest };
    const isWaived =
      node.status === 'completed' &&
      evidenceOf(node.metadata).some(
        ({ check, result }) => result === 'waived' && check === last_failure.check,
      );

    if (proof.code === 'CHECK_FAILED' && !isWaived) draft.set(node.id, {}, { last_failure });
    return proof;
  }

  const current = proof.filter((item) => fitsCriteria(draft.original, node, item));
  if (!checksOf(node, rules).every((check) => current.some((item) => sameCheck(item, check)))) {
    return new FoundryError('CONFLICT', `The checks of ${node.id} changed meanwhile.`, 'Call again.');
  }
  saveEvidence(draft, node, proof);
  return verdictOn(proof);
}

function finish(draft: Draft, node: SpecNode, { note, waiver }: Completion, proven: Proven): Completed {
  const { id: task_id, title, metadata } = node;
  const waived = proven.evidence.filter(({ result }) => result === 'waived').map(describeCheck);
  const verification = isWork(node) ? proven.verification : undefined;

  if (waiver && waived.length > 0) {
    const entry = { title: `Checks waived: ${waived.join(', ')}`, content: waiver.reason, task_id };
    addEntry(draft, { entry_type: 'deviation', ...entry });
  }
  draft.set(task_id, { status: 'completed' }, { completed_at: draft.now, verification });
  if (metadata.claimed_by) draft.set(task_id, {}, { claimed_by: undefined });
  addEntry(draft, { entry_type: 'status_change', title: `Task Completed: ${title}`, content: note, task_id });

  for (const verify of outdatedBy(draft.original, node)) {
    const isReopened = draft.stored(verify.id).status === 'pending';
    if (!isReopened) reopen(draft, verify, `${task_id} was completed after it.`);
  }
  return { ...proven, completed_at: draft.now };
}

/** Completes a node whose evidence was gathered elsewhere, as by a mission in its sandbox. */
export function completeOn(draft: Draft, node: SpecNode, note: string, evidence: Evidence[]): void {
  saveEvidence(draft, node, evidence);
  finish(draft, node, { task_id: node.id, note }, verdictOn(evidence));
}

/** After a switch of branch, the same id may stand for other work. */
function requireSameTask(asked: SpecNode, found: SpecNode): void {
  if (asked.title === found.title) return;

  const message = `${found.id} became ${quoted(found.title)} meanwhile, so it is not completed.`;
  throw new FoundryError('CONFLICT', message, 'Call again if that is the task that you did.');
}

function requireWords({ note, waiver }: Completion): void {
  const missing = (argument: string, remediation: string): FoundryError =>
    new FoundryError('MISSING_REQUIRED', `${argument} is required.`, remediation, { argument });

  if (!note.trim()) throw missing('completion_note', 'Say what was done; later tasks are shown it.');
  if (waiver && !waiver.reason.trim())
    throw missing('reason', 'If the user agrees, call again with reason and confirm: true.');
}

function attempt<Result>(work: () => Result): Result | FoundryError {
  try {
    return work();
  } catch (error) {
    return asRefusal(error);
  }
}

/**
 * Completes each task whose checks pass, in one write, and gives the reason for each of the others.
 * `alongside` makes further changes in the same write.
 */
export async function completeTasks(
  project: Project,
  call: Call,
  spec: Spec,
  completions: Completion[],
  { confirm, alongside }: { confirm?: boolean; alongside?: (draft: Draft) => void },
): Promise<Map<string, Completed | FoundryError>> {
  completions.forEach(requireWords);

  const results = new Map<string, Completed | FoundryError>();
  const open = completions.flatMap((completion) => {
    const node = attempt(() => completable(spec, completion.task_id));
    if (!(node instanceof FoundryError)) return { ...completion, node };

    results.set(completion.task_id, node);
    return [];
  });

  const nodes = open.map(({ node }) => node);
  const rules = await checkRules(project, nodes);
  const requests = open.map(({ node, waiver }) => ({ spec, node, waiver, checks: checksOf(node, rules) }));
  const proofs = await prove(project, call, requests, confirm);
  call.signal.throwIfAborted();

  await project.use(SpecStore).change(spec.id, (draft) => {
    for (const [index, completion] of open.entries()) {
      const outcome = attempt(() => {
        const node = completable(draft.original, completion.task_id);
        requireSameTask(completion.node, node);

        const proven = record(draft, node, proofs[index] as Proof, rules);
        return proven instanceof FoundryError ? proven : finish(draft, node, completion, proven);
      });
      results.set(completion.task_id, outcome);
    }
    alongside?.(draft);
  });

  for (const { node, note } of open) {
    await learnFromChecks(project, { spec, node, note }, results.get(node.id) as Completed | FoundryError);
  }
  for (const result of results.values()) {
    if (!(result instanceof FoundryError)) project.use(Session).countCompletion();
    else if (result.code === 'CHECK_FAILED') project.use(Session).countFailure();
  }
  return results;
}

/** Proves a node's checks and saves the evidence, leaving its status as it is. */
export async function verifyTask(
  project: Project,
  call: Call,
  spec: Spec,
  id: string,
  confirm?: boolean,
): Promise<Proven> {
  const node = spec.node(id);
  const rules = await checkRules(project, [node]);
  const [proof = []] = await prove(project, call, [{ spec, node, checks: checksOf(node, rules) }], confirm);

  const result = await project.use(SpecStore).change(spec.id, (draft) => {
    const current = draft.node(id);
    const proven = record(draft, current, proof, rules);
    const isVerified = !(proven instanceof FoundryError) && proven.verification === 'verified';

    if (isVerified && current.status === 'completed') draft.set(id, {}, { verification: 'verified' });
    return proven;
  });

  await learnFromChecks(project, { spec, node }, result);
  if (!(result instanceof FoundryError)) return result;
  if (result.code === 'CHECK_FAILED') project.use(Session).countFailure();
  throw result;
}
