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
    if (this.length === this.values.length) this.reserve(1);
    this.values[this.length++] = value;
  }

  /** Makes room for `count` more. */
  reserve(count: number): void {
    if (this.length + count <= this.values.length) return;

    const larger = new Uint32Array((this.length + count) * 2);
    larger.set(this.values.subarray(0, this.length));
    this.values = larger;
  }
}

const firstRoom = 8;

/** Numbered lists that share one array. A list that is full moves to the end, with twice the room. */
export class IntegerLists {
  private readonly shared = new Integers();
  private readonly starts = new Integers();
  private readonly lengths = new Integers();

  get(list: number): Uint32Array {
    if (list >= this.starts.length) return new Uint32Array();
    return this.shared.values.subarray(this.starts.at(list), this.starts.at(list) + this.lengths.at(list));
  }

  push(list: number, value: number): void {
    const { shared, starts, lengths } = this;
    while (starts.length <= list) {
      starts.push(0);
      lengths.push(0);
    }

    const length = lengths.at(list);
    const isFull = (length & (length - 1)) === 0 && length % firstRoom === 0;
    if (isFull) {
      const room = length * 2 || firstRoom;
      shared.reserve(room);
      if (length > 0) shared.values.copyWithin(shared.length, starts.at(list), starts.at(list) + length);
      starts.values[list] = shared.length;
      shared.length += room;
    }

    shared.values[starts.at(list) + length] = value;
    lengths.values[list] = length + 1;
  }
}
