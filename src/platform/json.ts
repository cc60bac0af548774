export const nestingLimit = 64;

/** Checked on the text, since parsing millions of brackets would take the memory that the limit protects. */
export function nestsTooDeep(text: string, limit = nestingLimit): boolean {
  // Each level of JSON takes two characters.
  if (text.length <= 2 * limit) return false;

  let depth = 0;
  let inString = false;

  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;

    if (depth > limit) return true;
  }
  return false;
}

/** The value of text that may be JSON; undefined when it is not, or is nested too deep. */
export function tryParseJson(text: string): unknown {
  try {
    return nestsTooDeep(text) ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}
