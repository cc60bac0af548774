import { settingFlags } from '../core/settings.ts';
import { flagFor } from '../platform/config.ts';
import { FoundryError } from '../platform/errors.ts';

export interface CommandLine {
  /** Settings given as flags, by key. */
  flags: Record<string, string>;
  /** The command and its own flags. */
  rest: string[];
}

/** Takes out the flags that are settings, wherever they stand. The rest need the command's schema to read. */
export function splitGlobalFlags(argv: string[]): CommandLine {
  const line: CommandLine = { flags: {}, rest: [] };
  const words = argv.values();

  for (const word of words) {
    const [name, inline] = word.split(/=(.*)/s);
    const key = Object.keys(settingFlags).find((key) => flagFor(key) === name);
    if (!key) {
      line.rest.push(word);
      continue;
    }

    const value = inline ?? (settingFlags[key] === 'boolean' ? 'true' : words.next().value);
    if (value === undefined)
      throw new FoundryError('MISSING_REQUIRED', `${name} needs a value.`, 'See --help.');
    line.flags[key] = value;
  }
  return line;
}
