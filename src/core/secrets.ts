import { variableFor } from '../platform/config.ts';
import { maskCredentials } from '../platform/credentials.ts';
import { maskText, secretsIn } from '../platform/secrets.ts';
import type { Project } from './project.ts';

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

/** Makes text fit to leave the machine: without known secrets, or anything that is plainly a credential. */
export function credentialMasker(project: Project): (text: string) => string {
  const secrets = knownSecrets(project);
  return (text) => maskCredentials(maskText(text, secrets));
}

export function withoutCredentials(project: Project, text: string): string {
  return credentialMasker(project)(text);
}
