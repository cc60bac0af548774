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
    if (!this.take(token)) this.fail(`expected ${token} ${why}`);
  }

  fail(message: string): never {
    throw new TomlError(message, this.text.slice(0, this.position).split('\n').length);
  }
}
