import { FoundryError } from '../../platform/errors.ts';
import { capture } from '../../platform/programs.ts';
import { clip } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import type { DumpedModule } from './dump.ts';
import { justEnvironment, oldestJust, requireJust } from './just.ts';
import { Justfile } from './justfile.ts';
import { justfileIn, readSources, type Sources, sameSources } from './sources.ts';

/** The project's justfile as it is now. `just` is asked again only when a source file has changed. */
export class Recipes {
  private last?: { just: string; sources: Sources; justfile: Promise<Justfile> };

  constructor(private readonly project: Project) {}

  async load(): Promise<Justfile> {
    const path = justfileIn(this.project.root);
    if (!path) {
      throw new FoundryError(
        'NO_JUSTFILE',
        `There is no justfile in ${this.project.root}.`,
        'Run `foundry-mcp init` there to write one from the build files that it finds, or correct --root.',
      );
    }

    const just = requireJust(this.project);
    const sources = readSources(path);
    if (this.last?.just !== just || !sameSources(this.last.sources, sources)) {
      this.last = { just, sources, justfile: this.dump(just, sources) };
    }

    return this.last.justfile.catch((error: unknown) => {
      this.last = undefined;
      throw error;
    });
  }

  private async dump(just: string, sources: Sources): Promise<Justfile> {
    const options = { cwd: this.project.root, env: justEnvironment(this.project.env, just) };
    const { exitCode, stdout, stderr } = await capture(just, ['--dump', '--dump-format', 'json'], options);
    const dump: Partial<DumpedModule> = exitCode === 0 ? JSON.parse(stdout) : {};
    if (dump.source) return new Justfile(dump as DumpedModule, sources);

    const version = (await capture(just, ['--version'], options)).stdout.trim();
    if (exitCode === 0) {
      throw new FoundryError('UNAVAILABLE', `${version} is too old.`, `Install just ${oldestJust} or later.`);
    }
    throw new FoundryError(
      'INVALID_FORMAT',
      `${version} cannot read the justfile:\n${clip(stderr.trim(), 1_500)}`,
      'Fix the justfile, or install a newer just if its syntax is newer than this one.',
    );
  }
}
