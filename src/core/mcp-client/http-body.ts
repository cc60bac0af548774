import { causeOf } from '../../platform/errors.ts';
import type { EventStreamReader } from '../../platform/event-stream.ts';
import { tryParseJson } from '../../platform/json.ts';
import { frameLimit, type Message, parseFrame } from '../../platform/json-rpc.ts';
import { isRecord } from '../../platform/schema.ts';
import { Interrupted } from './transport.ts';

async function* chunksOf(response: Response): AsyncGenerator<Uint8Array> {
  let size = 0;

  try {
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > frameLimit) break;
      yield chunk;
    }
  } catch (error) {
    throw new Interrupted(`it broke off: ${causeOf(error)}`);
  }
  if (size > frameLimit) throw new Error('its answer is larger than 16 MiB');
}

async function textOf(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of chunksOf(response)) chunks.push(chunk);
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** The messages of a response, which the server may send as JSON or as a stream of events. */
export async function* messagesOf(response: Response, events: EventStreamReader): AsyncGenerator<Message> {
  const parse = (text: string): Message[] => (text.trim() === '' ? [] : [parseFrame(text) ?? []].flat());

  if (response.headers.get('content-type')?.toLowerCase().startsWith('text/event-stream')) {
    for await (const chunk of chunksOf(response)) yield* events.write(chunk).flatMap(parse);
  } else {
    yield* parse(await textOf(response));
  }
}

/** A status outside 2xx, with the server's own words when it sent a JSON-RPC error. */
export async function refusalOf(response: Response): Promise<Error> {
  const body = tryParseJson(await textOf(response));
  const said = isRecord(body) && isRecord(body.error) ? `: ${body.error.message}` : '';
  const redirect = response.headers.has('location') ? ', a redirect, which is never followed' : '';
  return new Error(`it answered HTTP ${response.status}${redirect}${said}`);
}
