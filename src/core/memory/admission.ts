import { credentialsIn, maskCredentials } from '../../platform/credentials.ts';
import { FoundryError } from '../../platform/errors.ts';
import { maskText } from '../../platform/secrets.ts';
import { quoted } from '../../platform/text.ts';
import type { Edit } from './change.ts';

/** In characters of JSON. Any one item fits in a reply, so that all that is stored can be read back. */
const limits = { name: 2_000, type: 2_000, observation: 30_000, metadata: 10_000 };

function newTexts(edit: Edit): [keyof typeof limits, unknown][] {
  if (edit.op === 'add') {
    const observations = edit.observations.map((text): ['observation', string] => ['observation', text]);
    return [['name', edit.name], ['type', edit.entityType], ...observations];
  }
  if (edit.op !== 'relate' && edit.op !== 'update') return [];

  return [
    ['name', edit.from],
    ['name', edit.to],
    ['type', edit.relationType],
    ['metadata', edit.metadata ?? ''],
  ];
}

function placeOf(part: string, edit: Edit, secrets: string[]): string {
  const shown = (name: string): string => quoted(maskCredentials(maskText(name, secrets)));
  const owner =
    'name' in edit ? shown(edit.name) : `the relation from ${shown(edit.from)} to ${shown(edit.to)}`;
  return `${part === 'observation' ? 'An' : 'The'} ${part} of ${owner}`;
}

function admitOne(edit: Edit, secrets: string[]): void {
  for (const [part, value] of newTexts(edit)) {
    const json = JSON.stringify(value);
    if (json.length - 2 > limits[part]) {
      const message = `${placeOf(part, edit, secrets)} has ${json.length - 2} characters; the limit is ${limits[part]}.`;
      throw new FoundryError('LIMIT_EXCEEDED', message, 'Nothing was stored. Shorten it, or split it up.');
    }

    const [credential] = credentialsIn(typeof value === 'string' ? value : json);
    if (credential || secrets.some((secret) => json.includes(JSON.stringify(secret).slice(1, -1)))) {
      const kind = credential?.kind ?? 'the value of a secret in your environment, settings or .env';
      throw new FoundryError(
        'UNSAFE_ARGUMENT',
        `${placeOf(part, edit, secrets)} holds ${kind}, and memory gets committed.`,
        'Nothing was stored. Say where the credential is kept instead.',
      );
    }
  }
}

/** Throws if an edit would store a credential, one of the user's secrets, or something too long to be read back. */
export function admit(edits: readonly Edit[], secrets: string[]): void {
  for (const edit of edits) admitOne(edit, secrets);
}
