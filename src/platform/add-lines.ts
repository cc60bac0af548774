import { readFileSync } from 'node:fs';
import { readText } from './files.ts';
import { replaceFile } from './replace-file.ts';

/** Appends those of `lines` that a file lacks, with its line ends, and returns them. Its bytes stay as they are. */
export function addMissingLines(file: string, lines: string[]): string[] {
  const text = readText(file) ?? '';
  const present = text.split('\n').map((line) => line.trim());
  const missing = lines.filter((line) => !present.includes(line));
  if (missing.length === 0) return missing;

  const newline = /^[^\n]*\r\n/.test(text) ? '\r\n' : '\n';
  const added = Buffer.from((/[^\n]$/.test(text) ? newline : '') + missing.join(newline) + newline);
  replaceFile(file, text ? Buffer.concat([readFileSync(file), added]) : added);
  return missing;
}
