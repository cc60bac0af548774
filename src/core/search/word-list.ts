const blockSize = 256;

/** Numbered words, kept one a line in long strings. Those are quick to look through, and small. */
export class WordList {
  length = 0;

  private readonly blocks: string[] = [];
  private newest: string[] = [];

  /** Returns the word's number. */
  push(word: string): number {
    if (this.newest.push(word) === blockSize) {
      this.blocks.push(this.newest.join('\n'));
      this.newest = [];
    }
    return this.length++;
  }

  at(number: number): string {
    const words = this.blocks[Math.floor(number / blockSize)]?.split('\n') ?? this.newest;
    return words[number % blockSize] as string;
  }

  /** The words that hold `fragment`, in order. */
  *holding(fragment: string): Generator<{ number: number; word: string }> {
    for (const [block, text] of [...this.blocks, this.newest.join('\n')].entries()) {
      let number = block * blockSize - 1;
      let start = 0;
      let end = -1;

      for (let at = text.indexOf(fragment); at !== -1; at = text.indexOf(fragment, end)) {
        for (; end < at; number++) {
          start = end + 1;
          end = text.indexOf('\n', start);
          if (end === -1) end = text.length;
        }
        yield { number, word: text.slice(start, end) };
      }
    }
  }
}
