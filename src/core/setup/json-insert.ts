import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../platform/schema.ts';

const stringLiteral = '"(?:[^"\\\\\\n]|\\\\.)*"';

/** JSON with comments and trailing commas as plain JSON of the same length, so that positions carry over. */
function blanked(text: string): string {
  const blankOut = (source: string, pattern: string): string =>
    source.replace(
      new RegExp(`(${stringLiteral})|${pattern}`, 'gs'),
      (found, kept) => kept ?? ' '.repeat(found.length),
    );

  return blankOut(blankOut(text, '^\ufeff|//[^\\r\\n]*|/\\*.*?\\*/'), ',(?=\\s*[}\\]])');
}

export function parseJsonWithComments(text: string): unknown {
  return JSON.parse(blanked(text).trim() || '{}');
}

/** The position just inside the object that the top-level `key` holds. */
function insideOf(plain: string, key: string): number | undefined {
  let depth = 0;
  let found: number | undefined;

  for (const token of plain.matchAll(new RegExp(`(${stringLiteral})(\\s*:\\s*\\{)?|[{}[\\]]`, 'g'))) {
    const [text, name, opens] = token;
    if (opens && depth === 1 && JSON.parse(name ?? '') === key) found = token.index + text.length;
    if (opens || !name) depth += /[{[]$/.test(text) ? 1 : -1;
  }
  return found;
}

/** As Prettier and Biome write them by default. */
function withShortListsJoined(json: string): string {
  return json.replace(/^(.*\[)\n([^\]]*)\n\s*(\],?)$/gm, (list, opening, items, closing) => {
    const line = opening + items.trim().replace(/\n\s*/g, ' ') + closing;
    return line.length <= 80 ? line : list;
  });
}

/** Adds `section.name` to a JSON document and leaves every other character, comments included, as it was. */
export function insertMember(original: string, section: string, name: string, value: unknown): string {
  const newline = original.includes('\r\n') ? '\r\n' : '\n';
  const text = blanked(original).trim() ? original : `${original}{}${newline}`;
  const plain = blanked(text);
  const before = JSON.parse(plain);
  if (!isRecord(before) || !isRecord(before[section] ?? {}))
    throw new SyntaxError(`${section} is not an object`);

  const inside = insideOf(plain, section);
  const position = inside ?? plain.indexOf('{') + 1;
  const unit = plain.match(/^[ \t]+(?=")/m)?.[0] ?? '  ';
  const outer = inside ? unit : '';

  const wrapped = JSON.stringify(inside ? { [name]: value } : { [section]: { [name]: value } }, null, unit);
  const member = withShortListsJoined(wrapped.slice(1, -2).replaceAll('\n', `\n${outer}`));
  const isEmpty = /^\s*\}/.test(plain.slice(position));
  const ending = isEmpty ? (text[position] === '}' ? newline + outer : '') : ',';
  const edited = text.slice(0, position) + member.replaceAll('\n', newline) + ending + text.slice(position);

  const expected = { ...before, [section]: { [name]: value, ...(before[section] ?? {}) } };
  if (!isDeepStrictEqual(parseJsonWithComments(edited), expected))
    throw new SyntaxError(`${section} is not an object`);
  return edited;
}
