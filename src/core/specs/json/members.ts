/** Where an object's member or an array's item lies in the bytes of JSON. */
export interface Member {
  key?: string;
  start: number;
  valueStart: number;
  end: number;
}

/** Members by the offset at which their container opens. */
export type Layout = Map<number, Member[]>;

const [quote, backslash, comma, colon, space] = [0x22, 0x5c, 0x2c, 0x3a, 0x20];
const [tab, lineFeed, carriageReturn] = [0x09, 0x0a, 0x0d];
const [openArray, closeArray, openObject, closeObject] = [0x5b, 0x5d, 0x7b, 0x7d];

function isSpace(byte: number | undefined): boolean {
  return byte === space || byte === lineFeed || byte === carriageReturn || byte === tab;
}

function afterSpace(bytes: Buffer, position: number): number {
  let next = position;
  while (isSpace(bytes[next])) next++;
  return next;
}

function afterString(bytes: Buffer, start: number): number {
  let next = start + 1;
  while (next < bytes.length && bytes[next] !== quote) next += bytes[next] === backslash ? 2 : 1;
  return next + 1;
}

/** Where the value that begins at `start` ends. Whether it is valid is for a parser to say. */
export function afterValue(bytes: Buffer, start: number): number {
  let depth = 0;
  let next = start;

  while (next < bytes.length) {
    const byte = bytes[next] as number;
    const closes = byte === closeArray || byte === closeObject;
    if (depth === 0 && (closes || byte === comma || byte <= space)) break;

    if (closes) depth--;
    else if (byte === openArray || byte === openObject) depth++;
    next = byte === quote ? afterString(bytes, next) : next + 1;
  }
  return next;
}

function after(bytes: Buffer, position: number, expected: number): number {
  if (bytes[position] !== expected) throw new SyntaxError(`Unexpected byte at ${position}`);
  return afterSpace(bytes, position + 1);
}

/** The key of the member at `start` in the container at `open`, and where its value begins. */
export function headAt(bytes: Buffer, open: number, start: number): Pick<Member, 'key' | 'valueStart'> {
  if (bytes[open] === openArray) return { valueStart: start };

  after(bytes, start, quote);
  const end = afterString(bytes, start);
  const key = JSON.parse(bytes.toString('utf8', start, end));
  return { key, valueStart: after(bytes, afterSpace(bytes, end), colon) };
}

/** Steps through the object or array at `open`. `read` says where the member that begins at `start` lies. */
export function readContainer(
  bytes: Buffer,
  open: number,
  read: (start: number, index: number) => Member,
): { members: Member[]; end: number } {
  const members: Member[] = [];
  const close = bytes[open] === openObject ? closeObject : closeArray;
  let next = afterSpace(bytes, open + 1);

  while (bytes[next] !== close) {
    const member = read(members.length > 0 ? after(bytes, next, comma) : next, members.length);
    members.push(member);
    next = afterSpace(bytes, member.end);
  }
  return { members, end: next + 1 };
}

/** The members of the object or array that opens at `open`. */
export function membersAt(bytes: Buffer, open: number): Member[] {
  return readContainer(bytes, open, (start) => {
    const { key, valueStart } = headAt(bytes, open, start);
    return { key, start, valueStart, end: afterValue(bytes, valueStart) };
  }).members;
}
