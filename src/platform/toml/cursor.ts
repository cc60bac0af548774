import { Cursor } from '../cursor.ts';

export class TomlError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

export class TomlCursor extends Cursor {
  expect(token: string, why: string): void {
    if (!this.take(token)) this.miss(`${token} ${why}`);
  }

  /** Fails for want of something, and names a character in its place that is hard to tell by eye. */
  miss(wanted: string): never {
    const point = this.match(/\r(?!\n)|[^\t\r\n -~]/uy)?.[0].codePointAt(0);
    const code = point?.toString(16).toUpperCase().padStart(4, '0');
    const hint = code && `, not the character U+${code}; retype it in plain ASCII, with LF or CRLF line ends`;
    return this.fail(`expected ${wanted}${hint ?? ''}`);
  }

  fail(message: string): never {
    throw new TomlError(message, this.text.slice(0, this.position).split('\n').length);
  }
}
