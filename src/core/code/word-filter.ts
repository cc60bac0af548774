/*
 * A Bloom filter of the words in a file: a few hundred bytes that say which files cannot hold a name.
 * Words are runs of ASCII letters, digits and underscores, so that it works on bytes.
 */

const isWordByte = Uint8Array.from({ length: 256 }, (_, code) =>
  Number(/\w/.test(String.fromCharCode(code))),
);

function eachHash(bytes: Uint8Array, visit: (hash: number) => void): void {
  let hash = 0;

  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index] as number;
    if (isWordByte[byte] === 1) {
      hash = Math.imul(hash ^ byte, 0x2c9277b5);
    } else if (hash !== 0) {
      visit(hash);
      hash = 0;
    }
  }
  if (hash !== 0) visit(hash);
}

function bitOf(filter: Uint8Array, hash: number, round: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b + round * 0x3c6ef372) >>> (Math.clz32(filter.length) - 2);
}

export function wordFilter(bytes: Uint8Array): Uint8Array {
  const filter = new Uint8Array(2 ** Math.ceil(Math.log2(64 + bytes.length / 16)));

  eachHash(bytes, (hash) => {
    for (let round = 0; round < 3; round++) {
      const bit = bitOf(filter, hash, round);
      filter[bit >>> 3] = (filter[bit >>> 3] as number) | (1 << (bit & 7));
    }
  });
  return filter;
}

/** A test that passes the filter of every file that holds `name`, and few others. */
export function filterTest(name: string): (filter: Uint8Array) => boolean {
  const hashes: number[] = [];
  eachHash(Buffer.from(name), (hash) => hashes.push(hash));

  return (filter) => {
    for (const hash of hashes) {
      for (let round = 0; round < 3; round++) {
        const bit = bitOf(filter, hash, round);
        if (((filter[bit >>> 3] as number) & (1 << (bit & 7))) === 0) return false;
      }
    }
    return true;
  };
}
