/** Where an object's member or an array's item lies in the bytes of valid JSON. */
export interface Member {
  key?: string;
  start: number;
  valueStart: number;
  end: number;
}

const [quote, backslash, comma, space] = [0x22, 0x5c, 0x2c, 0x20];
const [openArray, closeArray, openObject, closeObject] = [0x5b, 0x5d, 0x7b, 0x7d];

function afterSpace(bytes: Buffer, position: number): number {
  let next = position;
  while ((bytes[next] as number) <= space) next++;
  return next;
}

function afterString(bytes: Buffer, start: number): number {
  let next = start + 1;
  while (bytes[next] !== quote) next += bytes[next] === backslash ? 2 : 1;
  return next + 1;
}

function afterValue(bytes: Buffer, start: number): number {
  let depth = 0;

  for (let next = start; ; ) {
    const byte = bytes[next] as number;
    const closes = byte === closeArray || byte === closeObject;
    if (depth === 0 && (closes || byte === comma || byte <= space)) return next;

    if (closes) depth--;
    else if (byte === openArray || byte === openObject) depth++;
    next = byte === quote ? afterString(bytes, next) : next + 1;
  }
}

/** The members of the object or array that opens at `open`. */
export function membersAt(bytes: Buffer, open: number): Member[] {
  const members: Member[] = [];
  const isObject = bytes[open] === openObject;
  let start = afterSpace(bytes, open + 1);

  while (bytes[start] !== closeArray && bytes[start] !== closeObject) {
    const keyEnd = isObject ? afterString(bytes, start) : start;
    const key = isObject ? JSON.parse(bytes.toString('utf8', start, keyEnd)) : undefined;
    const valueStart = isObject ? afterSpace(bytes, afterSpace(bytes, keyEnd) + 1) : start;
    const end = afterValue(bytes, valueStart);
    members.push({ key, start, valueStart, end });

    start = afterSpace(bytes, end);
    if (bytes[start] === comma) start = afterSpace(bytes, start + 1);
  }
  return members;
}
