import { secretsIn } from '../../platform/secrets.ts';
import type { Project } from '../project.ts';
import { settingSecrets } from '../secrets.ts';
import { vendors } from './providers.ts';

/** Shorter ones are stand-ins such as "ollama", and masking them would garble ordinary text. */
const shortestKey = 8;

/** Every provider's key that is set anywhere, whether or not it is in use. Longest first. */
export function providerKeys(project: Project): string[] {
  const variables = Object.values(vendors).flatMap(({ keyVariables }) => keyVariables);
  const inAddresses = Object.values(vendors).flatMap(({ urlVariable }) =>
    secretsIn({ address: urlVariable && project.env[urlVariable] }),
  );
  const keys = [
    ...settingSecrets(project),
    ...inAddresses,
    ...variables.map((name) => project.env[name]?.trim() ?? ''),
  ];
  return keys.filter(({ length }) => length >= shortestKey).sort((a, b) => b.length - a.length);
}
