/* An index holds millions of small numbers. In typed arrays they cost four bytes, and the collector nothing. */

/** A growing list of unsigned 32-bit integers. */
export class Integers {
  values = new Uint32Array(256);
  length = 0;

  at(index: number): number {
    return this.values[index] as number;
  }

  add(index: number, amount: number): void {
    this.values[index] = this.at(index) + amount;
  }

  push(value: number): void {
    if (this.length === this.values.length) this.grow(this.length);
    this.values[this.length++] = value;
  }

  /** Adds zeros up to `length`, and returns the values. */
  lengthen(length: number): Uint32Array {
    if (length > this.values.length) this.grow(length);
    this.length = length;
    return this.values;
  }

  private grow(length: number): void {
    const larger = new Uint32Array(length * 2);
    larger.set(this.values);
    this.values = larger;
  }
}
