import { text as readText } from 'node:stream/consumers';
import { causeOf } from '../../platform/errors.ts';
import type { EventStreamReader } from '../../platform/event-stream.ts';
import { tryParseJson } from '../../platform/json.ts';
import { frameLimit, type Message, parseFrame } from '../../platform/json-rpc.ts';
import { BodyTooLarge, bodyChunks } from '../../platform/response-body.ts';
import { isRecord } from '../../platform/schema.ts';
import { Interrupted } from './transport.ts';

async function* chunksOf(response: Response): AsyncGenerator<Uint8Array> {
  try {
    yield* bodyChunks(response, frameLimit);
  } catch (error) {
    throw error instanceof BodyTooLarge ? error : new Interrupted(`it broke off: ${causeOf(error)}`);
  }
}

/** The messages of a response, which the server may send as JSON or as a stream of events. */
export async function* messagesOf(response: Response, events: EventStreamReader): AsyncGenerator<Message> {
  const parse = (text: string): Message[] => (text.trim() === '' ? [] : [parseFrame(text) ?? []].flat());

  if (response.headers.get('content-type')?.toLowerCase().startsWith('text/event-stream')) {
    for await (const chunk of chunksOf(response)) yield* events.write(chunk).flatMap(parse);
  } else {
    yield* parse(await readText(chunksOf(response)));
  }
}

/** A status outside 2xx, with the server's own words when it sent a JSON-RPC error. */
export async function refusalOf(response: Response): Promise<Error> {
  const body = tryParseJson(await readText(chunksOf(response)));
  const said = isRecord(body) && isRecord(body.error) ? `: ${body.error.message}` : '';
  const redirect = response.headers.has('location') ? ', a redirect, which is never followed' : '';
  return new Error(`it answered HTTP ${response.status}${redirect}${said}`);
}
