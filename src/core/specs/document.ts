import { FoundryError } from '../../platform/errors.ts';
import { isRecord } from '../../platform/schema.ts';
import { quoted } from '../../platform/text.ts';
import type { SpecDocument } from './format.ts';
import { membersAt } from './json/members.ts';
import { parseJson } from './json/parse.ts';

function shapeFault(value: unknown, ids?: string[]): string | undefined {
  if (!isRecord(value)) return 'it is not an object';

  const { hierarchy, journal } = value;
  if (!isRecord(hierarchy)) return 'it has no "hierarchy" object';
  if (!Array.isArray(journal ?? [])) return 'its "journal" is not a list';

  const odd = (ids ?? Object.keys(hierarchy)).find((id) => !isRecord(hierarchy[id]));
  return odd === undefined ? undefined : `hierarchy[${quoted(odd)}] is not an object`;
}

/** Given `ids`, it looks at those nodes alone. */
export function isDocument(value: unknown, ids?: string[]): value is SpecDocument {
  return shapeFault(value, ids) === undefined;
}

/** Refuses only what cannot be worked on or saved without loss. The rest is for `validate` to report. */
export function parseDocument(bytes: Buffer, name: string): SpecDocument {
  const value = parseJson(new TextDecoder().decode(bytes), name);
  const fault = shapeFault(value);
  if (!fault) return value as SpecDocument;

  const remediation = 'Correct the file by hand, or move it out of the folder. Foundry has not changed it.';
  throw new FoundryError('INVALID_FORMAT', `${name} is not a spec: ${fault}.`, remediation, { file: name });
}

/** A parser keeps only the last of two nodes with one id, so the bytes are the only place to find them. */
export function repeatedIds(bytes: Buffer): string[] {
  const hierarchy = membersAt(bytes, bytes.indexOf('{')).findLast(({ key }) => key === 'hierarchy');
  const ids = hierarchy ? membersAt(bytes, hierarchy.valueStart).map(({ key = '' }) => key) : [];
  const lastPlaces = new Map(ids.map((id, place) => [id, place]));
  return ids.filter((id, place) => lastPlaces.get(id) !== place);
}
