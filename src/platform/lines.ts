/** Cuts a stream of bytes into lines, holding no more than `limit` bytes of any one. */
export class LineSplitter {
  private readonly separator: number;
  private pieces: Buffer[] = [];
  private held = 0;
  private overflow?: { start: string; end: string };

  /** `onOverlong` gets the first and last characters of a line that passed the limit. */
  constructor(
    private readonly limit: number,
    private readonly onLine: (line: string) => void,
    private readonly onOverlong: (start: string, end: string) => void,
    separator = '\n',
  ) {
    this.separator = separator.charCodeAt(0);
  }

  write(chunk: Buffer): void {
    let start = 0;

    for (let end = chunk.indexOf(this.separator); end !== -1; end = chunk.indexOf(this.separator, start)) {
      if (this.held === 0 && end - start <= this.limit) this.onLine(chunk.toString('utf8', start, end));
      else {
        this.hold(chunk.subarray(start, end));
        this.end();
      }
      start = end + 1;
    }
    if (start < chunk.length) this.hold(chunk.subarray(start));
  }

  /** Ends the current line, if one has begun. */
  end(): void {
    const { pieces, held, overflow } = this;
    this.pieces = [];
    this.held = 0;
    this.overflow = undefined;

    if (overflow) this.onOverlong(overflow.start, overflow.end);
    else if (held > 0) this.onLine(Buffer.concat(pieces).toString());
  }

  private hold(piece: Buffer): void {
    const kept = 256;
    this.held += piece.length;
    this.pieces.push(piece);
    if (this.held <= this.limit) return;

    const bytes = Buffer.concat(this.pieces);
    this.pieces = [bytes.subarray(-kept)];
    this.overflow = {
      start: this.overflow?.start ?? bytes.toString('utf8', 0, kept),
      end: bytes.subarray(-kept).toString(),
    };
  }
}
