import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { FoundryError } from '../../platform/errors.ts';
import { ifPresent, resolveInside } from '../../platform/files.ts';
import { quoted } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { languageNames, languageOf } from './languages/index.ts';
import { decodeSource, largestSource, readSource, type Unread } from './read-source.ts';
import { type Definition, enclosingFunction, isTag } from './scanner/definitions.ts';
import { SourceFile } from './source-file.ts';

function refusal(path: string, reason: Unread): FoundryError {
  if (reason === 'too large') {
    const message = `${quoted(path)} is larger than ${largestSource / 1e6} MB.`;
    return new FoundryError('LIMIT_EXCEEDED', message, 'Search it with search_code.');
  }
  if (reason === 'binary' || reason === 'UTF-16') {
    return new FoundryError('INVALID_FORMAT', `${quoted(path)} is ${reason}.`, 'Save it as UTF-8.');
  }
  if (reason === 'unreadable') {
    return new FoundryError('FILE_SYSTEM_ERROR', `${quoted(path)} cannot be read.`, 'Check its permissions.');
  }
  return new FoundryError(
    'NOT_FOUND',
    `${quoted(path)} is not a file.`,
    "Give a source file's path from the project's root.",
  );
}

function depthOf({ parent }: Definition): number {
  return parent ? depthOf(parent) + (isTag(parent) ? 0 : 1) : 0;
}

function lineOf(file: SourceFile, definition: Definition): string {
  const [first, last] = [file.lineAt(definition.start), file.lineAt(definition.end - 1)];
  const lines = first === last ? first : `${first}-${last}`;

  return `${' '.repeat(depthOf(definition))}${lines}: ${file.signature(definition)}`;
}

/**
 * A line for each symbol of a file, such as `12-30: int main(void)`, indented by nesting. What is local to a
 * function is left out. Throws a `FoundryError` for a file that is missing or is not source code.
 */
export function outlineFile({ root }: Project, path: string): string[] {
  const real = ifPresent(() => realpathSync.native(resolveInside(root, path)));
  if (!real) throw refusal(path, 'missing');

  const bytes = readSource(real);
  if (typeof bytes === 'string') throw refusal(path, bytes);

  const language = languageOf(real);
  if (!language) {
    const remediation = `Outlines cover ${languageNames}. Read other files directly.`;
    throw new FoundryError('INVALID_FORMAT', `${quoted(path)} is not in a known language.`, remediation);
  }

  const file = new SourceFile(relative(root, real), decodeSource(bytes), language);
  return file.definitions
    .filter(
      (definition) => definition.kind === 'test' || !(enclosingFunction(definition) || isTag(definition)),
    )
    .sort((a, b) => a.start - b.start)
    .map((definition) => lineOf(file, definition));
}
