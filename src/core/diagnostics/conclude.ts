import type { Folder } from '../../platform/git.ts';
import { withoutControls } from '../../platform/terminal.ts';
import { clip } from '../../platform/text.ts';
import { causesOf, type Diagnostic, type Digest } from './digest.ts';
import { withoutEmptyFiles } from './empty-files.ts';
import type { Kept } from './findings.ts';
import { type Excerpt, isSurelyError } from './other-lines.ts';
import type { OutputParser } from './parser.ts';
import { ProjectPaths, withoutRoot } from './paths.ts';
import { failureSignature, signatureOf } from './signature.ts';

const mostDetailed = 20;
const detailLines = 8;
const endingLines = 3;

/** Ends the parser's input and sums it up. `folders` are where the commands ran, likeliest first. */
export async function conclude(
  parser: OutputParser,
  project: Folder,
  folders: string[] = [],
): Promise<Digest> {
  parser.end();

  const paths = new ProjectPaths(project, folders);
  const { root, errors, warnings, warningsFail, dropped, unmatched } = parser.findings;
  const tidy = (text: string, most: number): string =>
    clip(withoutRoot(root, withoutControls(text)).trimEnd(), most);

  const rank = ({ cascade, incidental }: Kept): number => (cascade ? 2 : incidental ? 1 : 0);
  const ordered = [...[...errors.values()].sort((a, b) => rank(a) - rank(b)), ...warnings.values()];
  const promotes = warningsFail && errors.size === 0;
  const diagnostics: Diagnostic[] = [];

  for (const [index, kept] of ordered.entries()) {
    const detail = index < mostDetailed ? unindented(kept.detail ?? []) : [];
    const otherLines = [...kept.otherLines].filter((line) => line !== Number(kept.line));
    const diagnostic: Omit<Diagnostic, 'signature'> = {
      file: await paths.of(kept).then((path) => path && tidy(path, 300)),
      line: Number(kept.line) || undefined,
      column: Number(kept.column) || undefined,
      severity: index < errors.size || promotes ? 'error' : 'warning',
      code: kept.code && tidy(kept.code, 80),
      message: tidy(kept.message?.trim() || 'failed', 300),
      test: kept.test && tidy(kept.test, 200),
      detail: detail.map((line) => tidy(line, 160)).join('\n') || undefined,
      also_at: otherLines.length > 0 ? otherLines : undefined,
      cascade: (kept.cascade && index > 0) || undefined,
    };
    diagnostics.push({ ...diagnostic, signature: signatureOf(diagnostic) });
  }

  const digest: Digest = {
    diagnostics,
    dropped: promotes ? { ...dropped, errors: dropped.warnings, warnings: 0 } : dropped,
    tests: withoutEmptyFiles(parser.findings, paths),
    unmatched: unmatched.length > 0 ? unmatched : undefined,
  };
  const ending = parser.ending(endingLines).map((line) => tidy(line, 160));
  const shown = ({ lines }: Excerpt): string => tidy(lines.join('\n'), 1_100);
  const [cause] = causesOf(digest);

  if (!cause) return { ...digest, excerpts: parser.likelyErrors().map(shown) };

  // The job may have survived its cause, and then failed in a way that no rule knows.
  const isDoubtful = ordered[0]?.incidental;
  return {
    ...digest,
    excerpts: isDoubtful ? parser.laterErrors(endingLines).map(shown) : undefined,
    ending: ((isDoubtful || ending.some(isSurelyError)) && ending.join('\n')) || undefined,
    signature: isDoubtful && ending.length > 0 ? undefined : failureSignature(root, cause),
  };
}

/** The first few lines that are not blank, without the indentation that they share. */
function unindented(lines: string[]): string[] {
  const kept = lines.filter((line) => line.trim() !== '').slice(0, detailLines);
  const indent = Math.min(...kept.map((line) => line.search(/\S/)));
  return kept.map((line) => line.slice(indent));
}
