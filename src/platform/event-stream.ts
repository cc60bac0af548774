/** Reads server-sent events from a stream of bytes. An event that the stream's end cuts short is dropped. */
export class EventStreamReader {
  /** Where a broken stream can be resumed, and how long its server wants the client to wait first. */
  lastId?: string;
  retryMs?: number;

  private unfinishedId?: string;
  private readonly decoder = new TextDecoder();
  private partialLine = '';
  private endedOnReturn = false;
  private data: string[] = [];

  /** Returns the data of each event that `chunk` completes. */
  write(chunk: Uint8Array): string[] {
    const decoded = this.decoder.decode(chunk, { stream: true });
    const text = this.endedOnReturn ? decoded.replace(/^\n/, '') : decoded;
    if (decoded !== '') this.endedOnReturn = decoded.endsWith('\r');

    const lines = text.split(/\r\n|\n|\r/);
    lines[0] = this.partialLine + lines[0];
    this.partialLine = lines.pop() ?? '';

    const events: string[] = [];
    for (const line of lines) {
      if (line.startsWith('data:')) this.data.push(line.slice(line[5] === ' ' ? 6 : 5));
      else if (line.startsWith('id:')) this.unfinishedId = line.slice(3).trim();
      else if (/^retry: ?\d+$/.test(line)) this.retryMs = Number(line.slice(6));
      else if (line === '') this.lastId = this.unfinishedId;

      if (line !== '' || this.data.length === 0) continue;

      events.push(this.data.join('\n'));
      this.data = [];
    }
    return events;
  }
}
