import { offsetOf } from '../../../platform/paging.ts';
import { textPage } from '../../../platform/text-page.ts';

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
