import { FoundryError, messageOf } from '../../../platform/errors.ts';
import { shellLine } from '../../../platform/text.ts';
import { scriptsIn } from '../../testing/package-script.ts';
import { type Files, rest, type Step } from './step.ts';

function npmScripts(read: Files['read']): Record<string, unknown> {
  try {
    return scriptsIn(JSON.parse(read('package.json') ?? '{}'));
  } catch (error) {
    throw new FoundryError('INVALID_FORMAT', `package.json: ${messageOf(error)}`, 'Fix it and retry.');
  }
}

/** Arguments land at the end of a script, where a step such as a size check would take them for its own. */
function takesArguments(script: string): boolean {
  const steps = script.split(/&&|\|\|?|;/);
  return steps.length === 1 || /\b(?:jest|vitest|mocha|ava|tap)\b|--test\b/.test(steps.at(-1) ?? '');
}

function coverageFolders(script: string): string[] {
  if (/\bnyc\b/.test(script)) return ['/.nyc_output/', '/coverage/'];
  return /\bc8\b|--coverage\b/.test(script) ? ['/coverage/'] : [];
}

export function npmSteps({ read }: Files): Step[] {
  const scripts = npmScripts(read);
  const locks = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' };
  const runner = Object.entries(locks).find(([, lock]) => read(lock) !== undefined)?.[0] ?? 'npm';
  const passing = runner === 'npm' ? ` --${rest}` : rest;
  const isHook = (name: string): boolean =>
    /^(?:prepare|prepublishOnly|version|(?:pre|post)(?:install|pack|publish|version))$/.test(name) ||
    Object.hasOwn(scripts, name.match(/^(?:pre|post)(.+)/)?.[1] ?? '');

  return Object.entries(scripts)
    .filter(
      ([name, script]) =>
        /^[A-Za-z][\w:./-]*$/.test(name) && !isHook(name) && !/no test specified/.test(String(script)),
    )
    .map(([name, script]) => ({
      recipe: name,
      command: shellLine([runner, 'run', name]),
      passing: takesArguments(String(script)) ? passing : undefined,
      hidden: [scripts[`pre${name}`], script, scripts[`post${name}`]].join('\n'),
      outputs: coverageFolders(String(script)),
    }));
}
