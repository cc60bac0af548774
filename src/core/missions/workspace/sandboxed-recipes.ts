import { relative } from 'node:path';
import { parseLine } from '../../../platform/append-log.ts';
import { checkoutTop } from '../../../platform/checkout.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { clip } from '../../../platform/text.ts';
import { conclude } from '../../diagnostics/conclude.ts';
import { describeDigest, describeTests } from '../../diagnostics/describe.ts';
import { OutputParser } from '../../diagnostics/parser.ts';
import type { DumpedModule } from '../../recipes/dump.ts';
import { justEnvironment, requireJust } from '../../recipes/just.ts';
import { Justfile } from '../../recipes/justfile.ts';
import { planRun, type RecipeRequest, type RunPlan } from '../../recipes/plan.ts';
import { recipeEnd } from '../../recipes/recipe-end.ts';
import { Recipes } from '../../recipes/recipes.ts';
import { justfileIn, readSources, sameSources } from '../../recipes/sources.ts';
import { runSandboxed, type Sandbox, type SandboxedEnd } from '../../sandbox/run.ts';
import type { Site } from '../assignment.ts';
import type { CheckResult } from '../events.ts';
import { ungated } from './ungated.ts';

const tailBytes = 1_500;
const largestDump = 20_000_000;

/** The recipes of a workspace. A model may have written them, so even reading them happens in the sandbox. */
export class SandboxedRecipes {
  /** Paths from the workspace's root that no recipe can change. */
  frozen: string[] = [];

  private last?: Justfile;

  constructor(
    private readonly site: Site,
    private readonly signal: AbortSignal,
  ) {}

  get sandbox(): Sandbox {
    const { project, mission, workspace, isolation } = this.site;
    const top = workspace.checkout.root;
    const subfolder = relative(top, workspace.root) || '.';

    return {
      isolation,
      workspace: top,
      checkout: (mission.state.charter.base && checkoutTop(project.root)) || top,
      env: justEnvironment(project.env, requireJust(project)),
      frozen: this.frozen.map((path) => `${subfolder}/${path}`),
      readable: project.settings.sandbox.readable,
    };
  }

  async load(): Promise<Justfile> {
    const sources = readSources(this.justfilePath());
    if (this.last && sameSources(this.last.sources, sources)) return this.last;

    const chunks: Buffer[] = [];
    let size = 0;
    const { exitCode } = await this.just(['--dump', '--dump-format', 'json'], (chunk) => {
      size += chunk.length;
      if (size < largestDump) chunks.push(chunk);
    });

    const output = Buffer.concat(chunks).toString();
    const dump = exitCode === 0 && parseLine(output.match(/^\{.*/m)?.[0] ?? '');
    if (!dump)
      throw new FoundryError('INVALID_FORMAT', `just cannot read the justfile:\n${clip(output, 1_500)}`, '');

    this.last = new Justfile(dump as DumpedModule, sources);
    return this.last;
  }

  async plan(request: RecipeRequest): Promise<RunPlan> {
    const usersOwn = await this.usersPlan(request);
    if (usersOwn) ungated(usersOwn);
    return ungated(planRun(this.site.project, await this.load(), request));
  }

  commandFor(argv: string[]): string[] {
    return [requireJust(this.site.project), '--justfile', this.justfilePath(), ...argv];
  }

  async run(request: RecipeRequest): Promise<CheckResult> {
    const { project, workspace } = this.site;
    const plan = await this.plan(request);
    const parser = new OutputParser(workspace.root);
    let tail = Buffer.alloc(0);

    const { exitCode, timedOut } = await this.just(plan.argv, (chunk) => {
      parser.write(chunk);
      tail = Buffer.concat([tail, chunk]).subarray(-tailBytes);
    });

    const digest = await conclude(parser, workspace.folder, plan.folders);
    const { status, problem } = recipeEnd(plan, exitCode, digest, undefined);
    const { tests } = digest;
    const result = { name: plan.command, kind: 'recipe', passed: status === 'passed', tests } as const;
    if (result.passed) return { ...result, summary: tests ? describeTests(tests) : 'passed' };

    const why = timedOut ? `it ran past ${project.settings.sandbox.timeout} s` : problem;
    const lines = [
      why && `It failed because ${why}.`,
      describeDigest(digest, 3_000) || tail.toString().trim(),
    ];
    return { ...result, summary: lines.filter(Boolean).join('\n') };
  }

  /** The same run by the user's justfile, if it has the recipe: a model can edit the gate out of its own copy. */
  private async usersPlan(request: RecipeRequest): Promise<RunPlan | undefined> {
    const { project, mission } = this.site;
    if (!mission.state.charter.base) return undefined;

    try {
      return planRun(project, await project.use(Recipes).load(), request);
    } catch (error) {
      if (error instanceof FoundryError) return undefined;
      throw error;
    }
  }

  private justfilePath(): string {
    const path = justfileIn(this.site.workspace.root);
    if (path) return path;
    throw new FoundryError('NO_JUSTFILE', 'The workspace has no justfile, so nothing can be run in it.', '');
  }

  private async just(argv: string[], onOutput: (chunk: Buffer) => void): Promise<SandboxedEnd> {
    const { signal } = this;
    const { timeout } = this.site.project.settings.sandbox;
    const end = await runSandboxed(this.sandbox, this.commandFor(argv), { onOutput, signal, timeout });

    signal.throwIfAborted();
    return end;
  }
}
