import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Masker } from '../platform/secrets.ts';
import { maskedJson } from './keys.ts';
import type { Answer, StreamEvent } from './route.ts';

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

const commonHeaders = {
  'Content-Security-Policy': policy.join('; '),
  'Cache-Control': 'no-store',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  // Or nginx would hold a stream's events back until its buffer is full.
  'X-Accel-Buffering': 'no',
  'X-Content-Type-Options': 'nosniff',
};

/** Proxies close a connection that is silent for long. */
const keepAliveMs = 15_000;
const writeLength = 2 ** 16;

/** Each reader pulls from the log at its own pace, so a slow one costs one buffer and delays nobody. */
async function stream(
  response: ServerResponse,
  batches: AsyncIterable<StreamEvent[]>,
  keys: string[],
  signal: AbortSignal,
): Promise<void> {
  const keepAlive = setInterval(() => response.writableNeedDrain || response.write(':\n\n'), keepAliveMs);
  response.flushHeaders();

  try {
    for await (const batch of batches) {
      let text = '';

      for (const [index, { id, type, data }] of batch.entries()) {
        text += `id: ${id}\nevent: ${type.replace(/\W/g, '_')}\ndata: ${maskedJson(data, keys)}\n\n`;
        if (text.length < writeLength && index < batch.length - 1) continue;

        if (!response.write(text)) await once(response, 'drain', { signal });
        text = '';
      }
    }
    response.end();
  } finally {
    clearInterval(keepAlive);
  }
}

export async function send(
  response: ServerResponse,
  answer: Answer,
  keys: string[],
  signal: AbortSignal,
): Promise<void> {
  const begin = (type: string, status = 200): ServerResponse =>
    response.writeHead(status, { ...commonHeaders, 'Content-Type': type });

  if ('events' in answer) {
    await stream(begin('text/event-stream'), answer.events, keys, signal);
  } else if ('bytes' in answer) {
    const masker = new Masker(keys);
    begin(answer.type).end(Buffer.concat([masker.write(answer.bytes), masker.end()]));
  } else if ('data' in answer) {
    const json = maskedJson(answer.data, keys);
    begin('application/json', answer.status).end(json);
  } else {
    response.writeHead(answer.status, commonHeaders).end();
  }
}
