export class BodyTooLarge extends Error {}

/** The body of a response, which is cut off with an error once it passes `limit` bytes. */
export async function* bodyChunks(response: Response, limit: number): AsyncGenerator<Uint8Array> {
  let size = 0;

  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > limit) throw new BodyTooLarge(`its answer is larger than ${limit / 2 ** 20} MiB`);
    yield chunk;
  }
}
