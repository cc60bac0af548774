import type { IncomingMessage } from 'node:http';
import { FoundryError } from '../platform/errors.ts';
import { nestingLimit, tryParseJson } from '../platform/json.ts';
import { isRecord } from '../platform/schema.ts';
import type { Arguments } from '../tools/operation.ts';

const largestBody = 2 ** 20;

export async function readBody(request: IncomingMessage): Promise<Arguments> {
  const chunks: Buffer[] = [];
  let size = 0;

  // The request stays open, so that the refusal can be sent.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > largestBody) throw new FoundryError('LIMIT_EXCEEDED', 'The body is over 1 MB.', 'Send less.');
    chunks.push(chunk);
  }

  const body = tryParseJson(Buffer.concat(chunks).toString().trim() || '{}');
  if (isRecord(body)) return body;

  const remediation = `Send one object, nested at most ${nestingLimit} deep.`;
  throw new FoundryError('INVALID_FORMAT', 'The body is not a JSON object.', remediation);
}
