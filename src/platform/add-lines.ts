import { readText } from './files.ts';
import { replaceFile } from './replace-file.ts';

/** Appends those of `lines` that a file lacks, and returns them. */
export function addMissingLines(file: string, lines: string[]): string[] {
  const text = readText(file) ?? '';
  const present = text.split('\n').map((line) => line.trim());
  const missing = lines.filter((line) => !present.includes(line));

  if (missing.length > 0)
    replaceFile(file, `${text}${/[^\n]$/.test(text) ? '\n' : ''}${missing.join('\n')}\n`);
  return missing;
}
