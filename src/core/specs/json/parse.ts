import { FoundryError, messageOf } from '../../../platform/errors.ts';
import { nestsTooDeep } from '../../../platform/json.ts';
import { overLimit, specLimits } from '../limits.ts';
import { conflictAt } from '../merge/markers.ts';

/** Whether the parser gets to the end of `text` before it finds fault. */
function beginsWell(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    const message = messageOf(error);
    return /^Unexpected end/.test(message) || Number(message.match(/ at position (\d+)/)?.[1]) >= text.length;
  }
}

/** V8 gives no position for an unexpected token, so the longest sound beginning is found by bisection. */
function faultIn(text: string): number {
  let [sound, faulty] = [0, text.length + 1];

  while (faulty - sound > 1) {
    const middle = Math.floor((sound + faulty) / 2);
    if (beginsWell(text.slice(0, middle))) sound = middle;
    else faulty = middle;
  }
  return sound;
}

/** Parses a file that people edit. A fault is reported with its line and column. */
export function parseJson(text: string, name: string): unknown {
  if (nestsTooDeep(text, specLimits['levels of nesting'])) throw overLimit(name, 'levels of nesting');

  try {
    return JSON.parse(text);
  } catch (error) {
    const position = faultIn(text);
    const lines = text.slice(0, position).split('\n');
    const [line, column] = [lines.length, (lines.at(-1)?.length ?? 0) + 1];
    const { cause, remedy } = conflictAt(text.slice(position), name) ?? {
      cause: messageOf(error).replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, ''),
      remedy: 'Correct the file by hand. Restoring it from git would lose what is not committed.',
    };

    throw new FoundryError(
      'INVALID_FORMAT',
      `${name}:${line}:${column} is not JSON in UTF-8: ${cause}.`,
      `${remedy} Foundry has not changed it.`,
      { file: name, line, column },
    );
  }
}
