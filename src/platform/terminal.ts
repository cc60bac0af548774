/** Control sequences (colour, cursor), operating-system commands (links, titles) and character-set switches. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
const escapeSequence = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z]|[78=>cM])/g;

export function withoutColour(text: string): string {
  return text.includes('\x1b') ? text.replace(escapeSequence, '') : text;
}

/** What is left of a line that carriage returns have redrawn. */
export function lastFrame(line: string): string {
  if (!line.includes('\r')) return line;

  let end = line.length;
  while (line[end - 1] === '\r') end--;
  return line.slice(line.lastIndexOf('\r', end - 1) + 1, end);
}

export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** Output as a terminal would leave it: no colour, and only the last state of a progress bar. */
export function asSeen(output: string): string {
  return withoutControls(withoutColour(output).split('\n').map(lastFrame).join('\n'));
}
