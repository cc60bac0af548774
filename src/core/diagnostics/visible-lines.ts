import { StringDecoder } from 'node:string_decoder';
import { lastFrame, withoutColour } from '../../platform/terminal.ts';

/** No pattern sees more of a line than this, which bounds what any line can cost. */
const longestLine = 2_000;

/** Leaves room for colour codes. */
const longestHeld = longestLine * 4;

/** Longer strings outlive the quick garbage collections, and pile up. */
const pieceSize = 16_384;

/** Cuts a stream of bytes into lines as a terminal would leave them, each cut short at a fixed length. */
export class VisibleLines {
  private readonly decoder = new StringDecoder();
  private unfinished = '';

  constructor(private readonly onLine: (line: string) => void) {}

  write(bytes: Buffer): void {
    for (let start = 0; start < bytes.length; start += pieceSize) {
      this.take(this.unfinished + this.decoder.write(bytes.subarray(start, start + pieceSize)));
    }
  }

  end(): void {
    if (this.unfinished) this.write(Buffer.from('\n'));
  }

  private take(text: string): void {
    const end = text.lastIndexOf('\n') + 1;
    this.emit(withoutColour(text.slice(0, end)));

    // A carriage return at the very end is kept: the next byte tells a line end from a redrawn line.
    const rest = text.slice(end);
    this.unfinished = lastFrame(rest).slice(0, longestHeld) + (rest.endsWith('\r') ? '\r' : '');
  }

  private emit(text: string): void {
    for (let start = 0, end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', start)) {
      const line = lastFrame(text.slice(start, end));
      this.onLine(line.length > longestLine ? line.slice(0, longestLine) : line);
      start = end + 1;
    }
  }
}
