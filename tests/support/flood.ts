import type { ServerResponse } from 'node:http';

/** Answers with `start`, and then with `piece` again and again until the client goes away. */
export function flood(response: ServerResponse, piece: string, { status = 200, start = '' } = {}) {
  const type = /^(?:data)?:/.test(start + piece) ? 'text/event-stream' : 'application/json';
  const block = Buffer.from(piece.repeat(Math.ceil(2 ** 16 / piece.length)));
  const pour = () => {
    while (response.write(block));
  };

  response.writeHead(status, { 'content-type': type }).on('drain', pour).write(start);
  pour();
}
