import type { Project } from '../core/project.ts';
import { settingSecrets } from '../core/secrets.ts';
import { maskText, secretsIn } from '../platform/secrets.ts';

/** Not passwords, which are often a word such as `postgres` that ids and names also hold. */
export function environmentKeys({ env }: Project): string[] {
  return secretsIn(
    Object.fromEntries(Object.entries(env).filter(([name]) => /KEY|TOKEN|SECRET/i.test(name))),
  );
}

/** What must not reach a browser, even when a model or a repository wrote it down. */
export function keysOf(project: Project): string[] {
  return [...environmentKeys(project), ...settingSecrets(project)].sort((a, b) => b.length - a.length);
}

export function maskedJson(data: object, keys: string[]): string {
  const json = JSON.stringify(data);
  if (!keys.some((key) => json.includes(JSON.stringify(key).slice(1, -1)))) return json;

  return JSON.stringify(data, (_, value) => (typeof value === 'string' ? maskText(value, keys) : value));
}
