import { FoundryError } from '../../../platform/errors.ts';
import { headCommit } from '../../../platform/git.ts';
import { suggest } from '../../../platform/nearest.ts';
import { clip, quoted } from '../../../platform/text.ts';
import type { Call } from '../../call.ts';
import { type Danger, requireConfirmation } from '../../confirmation.ts';
import type { Project } from '../../project.ts';
import { withoutCredentials } from '../../secrets.ts';
import { textOf } from '../format.ts';
import type { SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { CheckRuns, type Pass } from './check-runs.ts';
import { describeCheck } from './checks.ts';
import { fitsCriteria } from './criteria.ts';
import { type Check, type Evidence, evidenceOf, isRun, recipeLine, sameCheck } from './evidence.ts';
import { type Failures, failuresIn } from './failures.ts';
import { failedMeanwhile, reviewRequired, treeChanged } from './refusals.ts';
import { type Runnable, runnable } from './runnable.ts';
import { changedBetween, type WorkingTree, workingTree } from './working-tree.ts';

export interface Waiver {
  /** Recipes by name, and other checks by kind. */
  checks: string[];
  reason: string;
}

export interface ProofRequest {
  spec: Spec;
  node: SpecNode;
  checks: Check[];
  waiver?: Waiver;
}

export type Proof = Evidence[] | FoundryError;

/** What it will take to prove one node. */
interface Agenda {
  valid: Evidence[];
  /** What the person's word settles. */
  declared: Omit<Evidence, 'version' | 'tree' | 'time'>[];
  runs: Runnable[];
  dangers: Danger[];
}

/** A refusal is one node's result, unless it is the whole call that ends. */
export function asRefusal(error: unknown): FoundryError {
  if (error instanceof FoundryError) return error;
  throw error;
}

function isNamed(check: Check, name: string): boolean {
  if (check.kind === 'recipe') return check.check === name || check.check === recipeLine(name);
  return [check.check, check.kind, describeCheck(check)].includes(name);
}

function refuseStrayWaiver({ node, checks, waiver }: ProofRequest): void {
  const stray = waiver?.checks.find((name) => !checks.some((check) => isNamed(check, name)));
  if (stray === undefined) return;

  const names = checks.map(({ kind, check }) => (kind === 'recipe' ? check : kind));
  throw new FoundryError(
    'VALIDATION_ERROR',
    `${node.id} has no check ${quoted(stray)}.`,
    suggest(stray, names),
  );
}

async function agendaFor(
  project: Project,
  request: ProofRequest,
  tree: WorkingTree,
  failures: Failures,
): Promise<Agenda> {
  const { spec, node, checks, waiver } = request;
  const agenda: Agenda = { valid: [], declared: [], runs: [], dangers: [] };
  const passes = evidenceOf(node.metadata).filter(
    (item) => item.result === 'passed' && item.tree === tree.hash && !(tree.isGuessed && isRun(item)),
  );

  for (const check of checks) {
    const pass = passes.find((item) => sameCheck(item, check) && fitsCriteria(spec, node, item));

    if (pass && !failures.castDoubtOn(pass)) {
      agenda.valid.push(pass);
    } else if (waiver?.checks.some((name) => isNamed(check, name))) {
      const reason = `the task would be completed without this check (${clip(waiver.reason, 500)})`;
      agenda.declared.push({ ...check, result: 'waived', note: withoutCredentials(project, waiver.reason) });
      agenda.dangers.push({ command: `waive ${describeCheck(check)} on ${node.id}`, reason });
    } else if (check.kind === 'manual') {
      const expected = clip(textOf(node.metadata.expected) ?? node.title, 500);
      agenda.declared.push({ ...check, result: 'passed' });
      agenda.dangers.push({
        command: `pass ${node.id}`,
        reason: `a person must have verified this (${expected})`,
      });
    } else if (check.kind === 'fidelity') {
      throw reviewRequired(node.id);
    } else {
      const run = await runnable(project, check);
      const kept = project.use(CheckRuns).passOn(check, tree);
      if (kept && failures.castDoubtOn(kept)) await project.use(CheckRuns).forget(check);

      agenda.runs.push(run);
      if (run.danger && !project.use(CheckRuns).current(check, tree)) agenda.dangers.push(run.danger);
    }
  }
  return agenda;
}

/** One question covers the call, so that `confirm` never allows more than the user was shown. */
function together(dangers: Danger[]): Danger {
  const joined = (key: keyof Danger, separator: string): string =>
    [...new Set(dangers.map((danger) => danger[key]))].join(separator);
  return { command: joined('command', '\n'), reason: joined('reason', '; ') };
}

/** Refuses each proof with a pass that another call's run has put in doubt since `before` was read. */
async function lessDoubted(project: Project, proofs: Evidence[][], before: Failures): Promise<Proof[]> {
  const now = await failuresIn(project);
  const isDoubted = (item: Evidence): boolean =>
    item.result === 'passed' && now.castDoubtOn(item) && !before.castDoubtOn(item);

  return proofs.map((proof) => {
    const doubted = proof.find(isDoubted);
    return doubted ? failedMeanwhile(doubted.check) : proof;
  });
}

/**
 * For each request, evidence for all of its checks on the working tree as it is now, or why there is none.
 * It runs what is missing, each check once, and holds no lock meanwhile.
 */
export async function prove(
  project: Project,
  call: Call,
  requests: ProofRequest[],
  confirm?: boolean,
): Promise<Proof[]> {
  requests.forEach(refuseStrayWaiver);
  if (requests.every(({ checks }) => checks.length === 0)) return requests.map(() => []);

  const [tree, commit] = await Promise.all([workingTree(project), headCommit(project)]);
  const failures = await failuresIn(project);
  const agendas = await Promise.all(
    requests.map((request) => agendaFor(project, request, tree, failures).catch(asRefusal)),
  );
  const open = agendas.filter((agenda): agenda is Agenda => !(agenda instanceof FoundryError));
  const dangers = open.flatMap((agenda) => agenda.dangers);
  if (dangers.length > 0) await requireConfirmation(project, call, together(dangers), confirm);

  const outcomes = new Map<string, Promise<Pass>>();
  const carryOut = async ({ valid, declared, runs }: Agenda): Promise<Evidence[]> => {
    const time = new Date(project.now()).toISOString();
    const evidence = declared.map(
      (item): Evidence => ({ version: 1, ...item, tree: tree.hash, commit, time }),
    );

    for (const run of runs) {
      const isConfirmed = dangers.some(({ command }) => command === run.danger?.command);
      const outcome =
        outcomes.get(describeCheck(run)) ?? project.use(CheckRuns).pass(run, tree, call, isConfirmed);
      outcomes.set(describeCheck(run), outcome);
      evidence.push((await outcome).evidence);
    }
    return [...valid, ...evidence];
  };

  const proofs: Proof[] = [];
  for (const agenda of agendas) {
    proofs.push(agenda instanceof FoundryError ? agenda : await carryOut(agenda).catch(asRefusal));
  }

  const isWaiting = proofs.some((proof) => proof instanceof FoundryError && proof.code === 'CHECK_RUNNING');
  if (tree.isGuessed && !isWaiting) {
    for (const run of open.flatMap(({ runs }) => runs)) await project.use(CheckRuns).forget(run);
  }

  // Time has passed for a question or a run, unless the last run's end has just had the tree looked at.
  const last = await [...outcomes.values()].at(-1)?.catch(() => undefined);
  const hasWaited = dangers.length > 0 || outcomes.size > 0;
  const isInDoubt = hasWaited && !last?.isFresh;

  const restsOnTree = (proof: Proof): boolean => Array.isArray(proof) && proof.length > 0;
  const changed =
    isInDoubt && proofs.some(restsOnTree) ? changedBetween(tree, await workingTree(project)) : [];
  if (changed.length > 0) return proofs.map((proof) => (restsOnTree(proof) ? treeChanged(changed) : proof));

  // Where one of these checks failed, the refusal says so, and the rest of a batch stands.
  return hasWaited && proofs.every(Array.isArray) ? lessDoubted(project, proofs, failures) : proofs;
}
