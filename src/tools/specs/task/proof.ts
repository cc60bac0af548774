import { verifications } from '../../../core/specs/evidence/checks.ts';
import { fitted } from '../../../core/specs/fitted.ts';
import type { Proven } from '../../../core/specs/work/completion.ts';
import { anything, array, choice } from '../../../platform/schema.ts';

export const provenFields = { verification: choice(verifications), evidence: array(anything()) };

/** Evidence as a reply has it. The hashes are in the spec, and `task info` shows them. */
export function shownProof({
  verification,
  evidence,
}: Proven): Pick<Proven, 'verification'> & { evidence: unknown[] } {
  const shown = evidence.map(({ check, result, tests, time, note }) => ({
    check,
    result,
    tests,
    time,
    note,
  }));
  return { verification, evidence: fitted(shown, 2_500) };
}
