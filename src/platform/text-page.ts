import { offsetOf } from './paging.ts';

/** How many of `bytes` to show so that they end on a line, or at least on a whole character. */
function cleanEnd(bytes: Buffer, most: number): number {
  if (bytes.length <= most) return bytes.length;

  let end = bytes.lastIndexOf(10, most - 1) + 1 || most;
  while (end > 1 && ((bytes[end] ?? 0) & 0xc0) === 0x80) end--;
  return end;
}

export interface TextPage {
  text: string;
  /** The offset of the next page, when there is one. */
  next?: number;
}

/**
 * The page of a long text that starts at byte `offset`, taking at most `characters` once written as JSON.
 * `read` returns up to `length` bytes from `offset`.
 */
export function textPage(read: (length: number) => Buffer, offset: number, characters: number): TextPage {
  const bytes = read(characters + 1);

  for (let most = characters; ; most = Math.floor(most * 0.8)) {
    const end = cleanEnd(bytes, most);
    const text = bytes.toString('utf8', 0, end);
    if (JSON.stringify(text).length <= characters)
      return { text, next: end < bytes.length ? offset + end : undefined };
  }
}

export function pageOfText(
  whole: string,
  cursor: string | undefined,
  characters: number,
): { text: string; next_cursor?: string } {
  const offset = offsetOf(cursor);
  const rest = Buffer.from(whole).subarray(offset);
  const { text, next } = textPage((length) => rest.subarray(0, length), offset, characters);
  return { text, next_cursor: next?.toString() };
}
