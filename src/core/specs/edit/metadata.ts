import { FoundryError } from '../../../platform/errors.ts';
import type { Fields } from '../format.ts';

/** What only a run, a review, a claim or a merge may write. */
const reserved = ['evidence', 'verification', 'claimed_by', 'last_failure', 'added_at', 'first_id'];

/** A caller's metadata as a draft takes it: null removes a key. `named` adds the arguments that were given. */
export function callerMetadata(metadata: Fields = {}, named: Fields = {}): Fields {
  const forged = reserved.find((key) => Object.hasOwn(metadata, key));
  if (forged) {
    const remediation = 'Leave it out. Claims and evidence come from task start, verify and complete.';
    throw new FoundryError(
      'VALIDATION_ERROR',
      `metadata.${forged} is written by Foundry alone.`,
      remediation,
    );
  }

  const { checks } = metadata;
  if (checks != null && !(Array.isArray(checks) && checks.every((check) => typeof check === 'string'))) {
    throw new FoundryError(
      'VALIDATION_ERROR',
      'metadata.checks must be a list of recipes.',
      'For example ["test"].',
    );
  }

  const free = Object.entries(metadata).map(([key, value]) => [key, value ?? undefined]);
  const given = Object.entries(named).filter(([, value]) => value !== undefined);
  return Object.fromEntries([...free, ...given]);
}

/** For a new node, where an empty list of checks must not switch off the project's defaults. */
export function newMetadata(metadata: Fields | undefined, named: Fields): Fields {
  const { checks, ...rest } = callerMetadata(metadata, named);
  return Array.isArray(checks) && checks.some((check) => check.trim()) ? { ...rest, checks } : rest;
}
