import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { conclude } from '../../src/core/diagnostics/conclude.ts';
import { OutputParser } from '../../src/core/diagnostics/parser.ts';

export const capturedFolder = join(import.meta.dirname, '../fixtures/output');

/** What a real tool printed for a project in `/project`. */
export function captured(name: string) {
  return readFileSync(join(capturedFolder, `${name}.log`), 'utf8');
}

/** The digest of output that arrives in `chunks`, for a project that is not on disk. */
export function digestOf(...chunks: (string | Buffer)[]) {
  return digestIn('/project', ...chunks);
}

export function digestIn(root: string, ...chunks: (string | Buffer)[]) {
  const parser = new OutputParser(root);

  for (const chunk of chunks) parser.write(Buffer.from(chunk));
  return conclude(parser, { root, env: {} });
}
