import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text as readAll } from 'node:stream/consumers';
import { FoundryError } from '../../platform/errors.ts';
import { gitFlags } from '../../platform/git.ts';
import { LineSplitter } from '../../platform/lines.ts';
import { clip } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { plainDiff } from './changes.ts';
import { largestPart } from './prompt.ts';

const heading = 'diff --git ';
const timeout = 30_000;

/** Holds the diffs that a review has room for, however much git prints. The last paths give way first. */
class Collector {
  readonly diffs: Map<string, string>;
  private readonly byQuotedName: Map<string, string>;
  private readonly order: string[];
  private path = '';
  private held = 0;

  constructor(paths: string[]) {
    this.diffs = new Map(paths.map((path) => [path, '']));
    this.byQuotedName = new Map(paths.map((path) => [JSON.stringify(path), path]));
    this.order = [...paths];
  }

  add(line: string): void {
    if (line.startsWith(heading)) {
      const name = line.slice(heading.length, (line.length + heading.length - 1) / 2);
      this.path = this.byQuotedName.get(name) ?? name;
    }

    const before = this.diffs.get(this.path);
    if (before === undefined) return;

    const diff = `${before}${line}\n`;
    this.diffs.set(this.path, diff);
    this.held += line.length + 1;

    if (diff.length > largestPart) this.drop();
    while (this.held > 2 * largestPart) this.drop(this.order.pop());
  }

  drop(path = this.path): void {
    this.held -= this.diffs.get(path)?.length ?? 0;
    this.diffs.delete(path);
  }
}

/** Each path's diff since `base`. One that is too large is missing. */
export async function diffsOf(project: Project, base: string, paths: string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();

  const args = [...gitFlags, '--literal-pathspecs', ...plainDiff, '--unified=10', base, '--', ...paths];
  const child = spawn('git', args, { cwd: project.root, env: project.env, timeout });
  const collector = new Collector(paths);
  const lines = new LineSplitter(
    largestPart,
    (line) => collector.add(line),
    () => collector.drop(),
  );

  child.stdout.on('data', (chunk: Buffer) => lines.write(chunk));
  const [[exitCode], errors] = await Promise.all([once(child, 'close'), readAll(child.stderr)]);
  if (exitCode === 0) return new Map([...collector.diffs].filter(([, diff]) => diff !== ''));

  const reason = child.killed ? `it ran past ${timeout / 1_000} s.` : clip(errors.trim(), 1_000);
  throw new FoundryError(
    'UNAVAILABLE',
    `git diff failed: ${reason}`,
    'Review less, or fix what git reports.',
  );
}
