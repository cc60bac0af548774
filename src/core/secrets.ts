import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { variableFor } from '../platform/config.ts';
import { holdsCredentials } from '../platform/credential-files.ts';
import { maskCredentials } from '../platform/credentials.ts';
import { systemCode } from '../platform/errors.ts';
import { readText } from '../platform/files.ts';
import { maskText, secretsIn } from '../platform/secrets.ts';
import type { Project } from './project.ts';
import { parseDotenv } from './recipes/dotenv.ts';

/** Five consonants in a row are more likely a generated password than a word. */
const plainWord = /^(?!.*[b-df-hj-np-tv-xz]{5})(?:[a-z_-]{0,15}|\d{0,9})$/;

/** The keys in every source of settings, overridden or not. */
export function settingSecrets(project: Project): string[] {
  return project.settingLayers.flatMap(({ values }) =>
    [...values].flatMap(([key, value]) =>
      typeof value === 'string' ? secretsIn({ [variableFor(key)]: value.trim() }) : [],
    ),
  );
}

/** What must not reach a log or a reply: the secrets in the environment and the settings, longest first. */
export function knownSecrets(project: Project): string[] {
  return [...secretsIn(project.env), ...settingSecrets(project)].sort((a, b) => b.length - a.length);
}

/** A file of secrets is often closed to its own user's programs, which must not stop their work. */
function textIfAllowed(path: string): string {
  try {
    return readText(path) ?? '';
  } catch (error) {
    if (systemCode(error) === 'EACCES' || systemCode(error) === 'EPERM') return '';
    throw error;
  }
}

/** The secrets in the project's dotenv files, which code and notes may repeat. */
function dotenvSecrets({ root, env }: Project): string[] {
  return readdirSync(root)
    .filter((name) => name.includes('.env') && holdsCredentials(name))
    .flatMap((name) => secretsIn(parseDotenv(textIfAllowed(join(root, name)), env)));
}

/**
 * What must be neither sent nor committed, longest first.
 * A plain word, such as the password `postgres`, stays: masking it would garble code and notes.
 */
export function projectSecrets(project: Project): string[] {
  return [...knownSecrets(project), ...dotenvSecrets(project)]
    .filter((secret) => !plainWord.test(secret))
    .sort((a, b) => b.length - a.length);
}

/** Makes text fit to leave the machine: without known secrets, or anything that is plainly a credential. */
export function credentialMasker(project: Project): (text: string) => string {
  const secrets = projectSecrets(project);
  return (text) => maskCredentials(maskText(text, secrets));
}

export function withoutCredentials(project: Project, text: string): string {
  return credentialMasker(project)(text);
}
