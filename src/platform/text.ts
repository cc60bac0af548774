/** Shortens text to at most `most` characters, marking the cut. */
export function clip(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).toWellFormed()}…`;
}

/** Like `clip`, for output, whose end is as likely to hold the cause as its beginning. */
export function clipMiddle(text: string, most: number): string {
  if (text.length <= most) return text;

  const tail = Math.floor(most / 2);
  return clip(text, most - tail) + text.slice(text.length - tail).toWellFormed();
}

/** A caller's value as it may appear in a message: quoted, escaped and short. */
export function quoted(value: unknown): string {
  const shown = JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? Number(part) : part));
  return clip(shown ?? String(value), 120);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** A command as it would be typed into a POSIX shell. */
export function shellLine(words: readonly string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}

/** At most `most` characters of a line, around `column`. */
export function excerpt(line: string, column: number, most: number): string {
  const start = line.length <= most || column < most / 2 ? 0 : column - Math.floor(most / 4);
  return clip(start > 0 ? `…${line.slice(start).toWellFormed()}` : line, most);
}

/** Whether `text` holds every word of `filter`, in any letter case. No filter fits everything. */
export function mentions(text: string, filter = ''): boolean {
  const lower = text.toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

/** `String` for a value from JSON, where an object may have a key called `toString` that makes it throw. */
export function plainText(value: unknown): string {
  if (Array.isArray(value)) return value.map(plainText).join();
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function listSome(names: readonly string[], most: number): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** The first few of some sentences, and how many more there are. */
export function firstOf(lines: readonly string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `… and ${lines.length - most} more`] : [...lines];
}
