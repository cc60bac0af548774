import { object, text } from '../../../platform/schema.ts';
import { listSome, paragraphs } from '../../../platform/text.ts';
import type { RecipeRequest } from '../../recipes/plan.ts';
import type { Assignment } from '../assignment.ts';
import type { CheckResult, RepairStage } from '../events.ts';
import { asData } from '../prompts.ts';
import { commitPatch, edit, rejectPatch } from '../workspace/editing.ts';
import { filesAsData, readingTools } from '../workspace/file-tools.ts';
import { SandboxedRecipes } from '../workspace/sandboxed-recipes.ts';
import type { Patch } from '../workspace/workspace.ts';
import { alteredChecks, approvalOfChecks, resultsAt } from './altered-checks.ts';
import { Freeze, shortfall } from './freeze.ts';
import { recipesToCheck, verify } from './verification.ts';

/** For a whole mission, however many QA tasks it has. */
const mostRounds = 3;

const diagnosis = object({
  root_cause: text('Where the code is wrong, and why', { maxLength: 4_000 }),
  fix: text('The change to make, as a commit subject', { maxLength: 1_000 }),
});

const rules = `The tests, the justfile and whatever configures the checks are frozen. A patch that touches them, or makes \
fewer tests run, is thrown away. Fix the code itself, and do not special-case the tests.`;

export interface Outcome {
  results: CheckResult[];
  /** The last round that was tried; 0 when there was none. */
  round: number;
  /** Why the checks were left failing. */
  gaveUp?: string;
  /** The user's checks that the mission changed, with their approval. */
  altered: string[];
}

/** Checks the workspace, and repairs it for as long as that may help. */
export class Healing {
  private results: CheckResult[] = [];
  private round = 0;
  /** What became of the earlier rounds, for the model. */
  private readonly history: string[] = [];
  private readonly rejectedDiffs = new Set<string>();

  private constructor(
    private readonly work: Assignment,
    private readonly recipes: SandboxedRecipes,
    private readonly requests: RecipeRequest[],
    private readonly freeze: Freeze,
  ) {}

  static async begin(work: Assignment): Promise<Healing> {
    const { workspace } = work.site;
    const recipes = new SandboxedRecipes(work.site, work.signal);
    const requests = await recipesToCheck(work, recipes);
    const names = requests.map(({ recipe }) => recipe);
    const freeze = new Freeze(workspace.root, await workspace.files(), await recipes.load(), names);

    recipes.frozen = [...freeze.files];
    return new Healing(work, recipes, requests, freeze);
  }

  async run(): Promise<Outcome> {
    const { work, freeze } = this;
    const { workspace, mission } = work.site;
    const { checksCommit, charter } = mission.state;
    const since = checksCommit !== (await workspace.head()) && checksCommit;

    const unapproved = since ? await alteredChecks(workspace, freeze, since) : [];
    if (since && unapproved.length > 0)
      throw await approvalOfChecks(
        workspace,
        since,
        `The mission changed your checks: ${listSome(unapproved, 10)}`,
      );

    const gaveUp = await this.heal();
    const lost = since && !gaveUp && shortfall(await resultsAt(work, since, this.requests), this.results);
    if (since && lost) throw await approvalOfChecks(workspace, since, `The mission's code ${lost}`);

    const altered = charter.base ? await alteredChecks(workspace, freeze, charter.base) : [];
    return { results: this.results, round: this.round, gaveUp, altered };
  }

  /** Returns why the checks were left failing, if they were. */
  private async heal(): Promise<string | undefined> {
    const { mission, workspace } = this.work.site;
    this.results = await verify(this.work, this.recipes, this.requests, 0);

    while (this.results.some(({ passed }) => !passed)) {
      if (mission.state.repairRounds >= mostRounds) return `Still failing after ${mostRounds} repair rounds.`;

      this.round = mission.state.repairRounds + 1;
      const patch = await this.repair();
      if (patch.files.length === 0 || this.rejectedDiffs.has(patch.diff)) {
        await workspace.discardPatch();
        return `Stopped, because round ${this.round} changed nothing.`;
      }
      await this.judge(patch);
    }
    return undefined;
  }

  private async repair(): Promise<Patch & { fix: string }> {
    const { work, round } = this;
    const { workspace } = work.site;
    const failures = this.results
      .filter(({ passed }) => !passed)
      .map(({ name, summary }) => `${name}\n${summary}`)
      .join('\n\n');
    const situation = paragraphs(asData('the failing checks', failures), ...this.history, rules);
    await this.reach('bug_detected', failures);

    const files = await filesAsData(workspace);
    const tools = readingTools(workspace, work.signal);
    const question = paragraphs(files, situation, 'Find the root cause.');
    const { root_cause, fix } = await work.askFor(diagnosis, question, { tools });
    const report = `## Root cause\n\n${root_cause}\n\n## Repair\n\n${fix}\n`;
    const heading = `# Repair round ${round}\n\n## Failure\n\n\`\`\`\`\n${failures}\n\`\`\`\`\n\n`;

    await work.save(`qa/root-cause-${round}.md`, heading + report, 'report');
    await this.reach('patching', root_cause);

    const request = paragraphs(situation, asData('the diagnosis', report), 'Repair it.');
    return { ...(await edit(work, this.recipes, request)), fix };
  }

  /** A patch is committed only once the checks have shown that it does not cheat. */
  private async judge(patch: Patch & { fix: string }): Promise<void> {
    const { work, freeze, round } = this;
    const touched = freeze.objectionTo(patch.files);
    const results = touched ? [] : await verify(work, this.recipes, this.requests, round);
    const lost = shortfall(this.results, results);
    const objection = touched ?? (lost && `it ${lost}`);

    if (objection) {
      this.rejectedDiffs.add(patch.diff);
      this.history.push(`The patch of round ${round} was thrown away, because ${objection}.`);
      await rejectPatch(work, patch, objection);
      await this.reach('patch_rejected', `Rejected, because ${objection}.`);
      return;
    }

    this.history.push(
      asData(`the patch of round ${round}, which was kept but is not enough`, patch.diff, 4_000),
    );
    await commitPatch(work, patch, patch.fix);
    this.results = results;
  }

  private reach(stage: RepairStage, text: string): Promise<void> {
    return this.work.record({ type: 'repair_stage', round: this.round, stage, text });
  }
}
