import { clip } from '../../platform/text.ts';
import { causesOf, type Diagnostic, type Digest, headline } from './digest.ts';

interface Run {
  status: string;
  digest?: Digest;
}

export interface EarlierRun extends Run {
  job_id: string;
}

/** Errors in the output of a run that passed were not failures. */
function failuresOf({ status, digest }: Run): Diagnostic[] {
  return status === 'passed'
    ? []
    : (digest?.diagnostics.filter(({ severity }) => severity === 'error') ?? []);
}

/** Whether an error's absence from the run's digest means that the run did not have it. */
function isComplete(run: Run): boolean {
  if (run.status === 'passed') return true;
  return run.status === 'failed' && run.digest?.dropped.errors === 0 && failuresOf(run).length > 0;
}

/** Those of `wanted` that `run` has no counterpart for. One counterpart serves once. */
function missingFrom(run: Run, wanted: Diagnostic[]): Diagnostic[] {
  const available = failuresOf(run).map(({ signature }) => signature);

  return wanted.filter(({ signature }) => {
    const index = available.indexOf(signature);
    if (index !== -1) available.splice(index, 1);
    return index === -1;
  });
}

/** The digest of `current`, with what is new and what is fixed since `previous`. */
export function withChanges(current: Required<Run>, previous: EarlierRun | undefined): Digest {
  const { digest, status } = current;
  if (!previous || failuresOf(current).length + failuresOf(previous).length === 0) return digest;

  const canTellNew = failuresOf(current).length > 0 && !previous.digest?.dropped.errors;
  const added = canTellNew ? missingFrom(previous, causesOf(digest)) : undefined;

  // When the build broke before the tests ran, their failures are hidden, not fixed.
  const wasReached = ({ test }: Diagnostic): boolean =>
    !test ||
    status === 'passed' ||
    causesOf(digest).every((cause) => cause.test) ||
    Boolean(digest.tests?.passed);
  const earlier = failuresOf(previous).filter((each) => !each.cascade && wasReached(each));
  const fixed = isComplete(current) ? missingFrom(current, earlier) : undefined;
  if (!added && !fixed) return digest;

  return {
    ...digest,
    diagnostics: digest.diagnostics.map((each) => (added?.includes(each) ? { ...each, is_new: true } : each)),
    changes: {
      since: previous.job_id,
      new: added?.length,
      fixed: fixed?.length,
      fixed_examples: fixed?.slice(0, 3).map((each) => clip(headline(each), 120)),
    },
  };
}
