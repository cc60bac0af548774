import { createHash } from 'node:crypto';
import type { Diagnostic } from './digest.ts';

/** Text without what differs between two runs of one failure: numbers, addresses and temporary paths. */
export function withoutVariation(text: string): string {
  return text.replace(/\/(?:tmp|var\/folders)\/\S+|\b0x[\da-f]+|\b[\da-f]{8,}\b|\b\d+/gi, '#');
}

/** A test that fails with other values is still the same failure, so its message does not count. */
export function signatureOf({
  file,
  code,
  test,
  message,
}: Omit<Diagnostic, 'signature' | 'severity'>): string {
  const parts = test ? [file, test] : [file, code, withoutVariation(message)];
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 12);
}
