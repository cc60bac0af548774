import { resolve } from 'node:path';
import { isFile, readBytes } from '../../platform/files.ts';
import { fingerprintOf } from '../../platform/fingerprint.ts';
import type { Diagnostic } from './digest.ts';

type Failure = Omit<Diagnostic, 'signature'>;

const addressOrId = /\/(?:tmp|var\/folders)\/\S+|\b0x[\da-f]+|\b[\da-f]{8,}\b/gi;
const sourceBytesRead = 1_000_000;

function hashOf(...parts: (string | undefined)[]): string {
  return fingerprintOf(parts).slice(0, 12);
}

/** Equal for the same error in another run. A test that now fails in another way is neither fixed nor new. */
export function signatureOf({ file, code, test, message }: Failure): string {
  if (test) return hashOf(undefined, undefined, test, '');
  return hashOf(file, code, undefined, message.replace(addressOrId, '#').replace(/\b\d+/g, '#'));
}

function sourceLine(path: string, line: number): string | undefined {
  try {
    if (!isFile(path)) return undefined;
    return readBytes(path, 0, sourceBytesRead).toString().split('\n')[line - 1]?.trim();
  } catch {
    // An unreadable file must not cost the job its result.
    return undefined;
  }
}

/**
 * Equal for two failures that happened in the same way, and undefined for one that says too little to tell.
 * A test can fail in many ways with one message, so its assertion's source and values count too.
 */
export function failureSignature(root: string, cause: Failure): string | undefined {
  const { file, line, test, message, detail = '' } = cause;
  if (!test) return signatureOf(cause);
  if (!file || !line || /^(?:test )?failed$/i.test(message)) return undefined;

  const assertion = sourceLine(resolve(root, file), line) ?? String(line);
  return hashOf(file, test, assertion, `${message}\n${detail}`.replace(addressOrId, '#'));
}
