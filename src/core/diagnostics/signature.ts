import { createHash } from 'node:crypto';
import type { Diagnostic } from './digest.ts';

/** Text without what differs between two runs of one failure: numbers, addresses and temporary paths. */
function withoutVariation(text: string): string {
  return text.replace(/\/(?:tmp|var\/folders)\/\S+|\b0x[\da-f]+|\b[\da-f]{8,}\b|\b\d+/gi, '#');
}

type Failure = Pick<Diagnostic, 'file' | 'code' | 'test' | 'message'>;

/** Equal for two failures that happened in the same way. */
export function failureSignature({ file, code, test, message }: Failure): string {
  const parts = JSON.stringify([file, code, test, withoutVariation(message)]);
  return createHash('sha256').update(parts).digest('hex').slice(0, 12);
}

/** A test that now fails in another way is neither fixed nor new, so only its name counts. */
export function signatureOf(failure: Failure): string {
  return failureSignature(failure.test ? { test: failure.test, message: '' } : failure);
}
