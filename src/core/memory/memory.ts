import { addMissingLines } from '../../platform/add-lines.ts';
import { systemCode } from '../../platform/errors.ts';
import { readText, resolveInside } from '../../platform/files.ts';
import {
  awaitGit,
  betweenGitUpdates,
  changedMeanwhile,
  requireKept,
  yieldToGit,
} from '../../platform/git-updates.ts';
import { withLock } from '../../platform/lock.ts';
import type { Project } from '../project.ts';
import { projectSecrets } from '../secrets.ts';
import { admit } from './admission.ts';
import type { Edit } from './change.ts';
import type { Graph } from './graph.ts';
import { GraphLog } from './graph-log.ts';

export const memoryFile = '.foundry/memory.jsonl';

const attributesFile = '.foundry/.gitattributes';

/** What a call will write, worked out from the graph as it is, and whatever else the caller wants to know. */
export interface Plan {
  edits: Edit[];
}

/** The project's knowledge graph: loaded on first use, then followed. */
export class Memory {
  private opened?: GraphLog;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly project: Project) {}

  get problems(): string[] {
    return (this.opened?.problems ?? []).map((problem) => `${memoryFile}, ${problem}`);
  }

  /** The graph, once the writes that were asked for earlier are done. */
  read(): Promise<Graph> {
    return this.inTurn(() => this.log().follow());
  }

  /** Stores all of a plan's edits, or none. They are on disk when this resolves. */
  write<Planned extends Plan>(plan: (graph: Graph) => Planned): Promise<Planned> {
    const { root } = this.project;

    return this.exclusively(async (log) => {
      const { graph, planned } = await betweenGitUpdates(root, () => this.append(log, plan));
      if (planned.edits.length > 0) await requireKept(root, memoryFile, () => log.follow() === graph);
      return planned;
    });
  }

  /** Runs `work` on an up-to-date log that nobody else is writing. */
  exclusively<Result>(work: (log: GraphLog) => Result | Promise<Result>): Promise<Result> {
    return this.inTurn(() => {
      const log = this.log();
      // A large file is loaded first, so that other writers do not wait for that.
      log.follow();

      return withLock(this.project.lockPath('memory'), async () => {
        await awaitGit(this.project.root);
        log.follow();
        return work(log);
      });
    });
  }

  private append<Planned extends Plan>(
    log: GraphLog,
    plan: (graph: Graph) => Planned,
  ): { graph: Graph; planned: Planned } {
    const graph = log.follow();
    const planned = plan(graph);

    if (planned.edits.length > 0) {
      admit(planned.edits, projectSecrets(this.project));
      yieldToGit(this.project.root);
      this.askForUnionMerges();
      try {
        log.append(planned.edits, this.project.now());
      } catch (error) {
        throw systemCode(error) === 'ENOENT' ? changedMeanwhile(memoryFile) : error;
      }
    }
    return { graph, planned };
  }

  private inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => {});
    return result;
  }

  /** The path is checked each time, because a checkout can turn it into a link. */
  private log(): GraphLog {
    const path = resolveInside(this.project.root, memoryFile);
    this.opened ??= new GraphLog(path);
    return this.opened;
  }

  private askForUnionMerges(): void {
    const path = resolveInside(this.project.root, attributesFile);
    if (/^\s*\/?memory\.jsonl\s.*\bmerge=/m.test(readText(path) ?? '')) return;

    // Two branches can both add this file only if they add the same text, so no release may reword it.
    addMissingLines(path, ['/memory.jsonl merge=union text eol=lf']);
  }
}
