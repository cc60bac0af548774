import { fingerprintOf } from '../../platform/fingerprint.ts';
import { anything, type Infer, object, record, string } from '../../platform/schema.ts';
import { labelOf } from '../llm/providers.ts';
import { SharedState } from '../llm/shared-state.ts';
import type { Project } from '../project.ts';
import type { SpecNode } from '../specs/nodes.ts';
import type { Judgement } from './consensus.ts';
import type { ReviewRequest } from './panel.ts';
import { placesOf, plannedPaths } from './planned-files.ts';
import { describeNode, describeSpec } from './prompt.ts';
import { contextOf, type Scope } from './scope.ts';
import type { Panel } from './seating.ts';

const pastSchema = object({
  /** By task: a digest of everything that its last passing review rested on. */
  passed: record(string()),
  /** By scope: the last judgement, and a digest of the request that it answered. */
  judged: record(object({ request: string(), judgement: anything() })),
});

/** What earlier fidelity reviews of a scope found, so that `incremental` can skip what is unchanged. */
export class PastReviews {
  private readonly state: SharedState<Infer<typeof pastSchema>>;
  private readonly panelDigest: string;
  private readonly digests: Map<string, string>;

  constructor(
    project: Project,
    private readonly scope: Scope,
    { seats, threshold, isLenient }: Panel,
  ) {
    this.state = new SharedState(project, 'reviews', pastSchema);
    this.panelDigest = fingerprintOf([seats.flat().map(labelOf).sort(), threshold, isLenient]);
    this.digests = scope.files ? new Map() : taskDigests(project, scope, this.panelDigest);
  }

  /** The tasks that have not passed this panel as they and their files now are. */
  changedTasks(): SpecNode[] {
    const { passed = {} } = this.state.read()[this.scope.spec.id] ?? {};
    return this.scope.tasks.filter(({ id }) => !this.digests.has(id) || passed[id] !== this.digests.get(id));
  }

  judgementOf(request: ReviewRequest): Judgement | undefined {
    const last = this.state.read()[this.scope.spec.id]?.judged[this.scopeKey];
    const judgement = last?.judgement as Judgement;
    const isSame = last?.request === fingerprintOf([this.panelDigest, request]);
    return isSame && judgement.verdict !== 'unknown' ? judgement : undefined;
  }

  remember(tasks: SpecNode[], request: ReviewRequest, judgement: Judgement): Promise<void> {
    const digestFor = (id: string): string => (judgement.verdict === 'pass' && this.digests.get(id)) || '';
    const passed = Object.fromEntries(tasks.map(({ id }) => [id, digestFor(id)]));
    const last = { request: fingerprintOf([this.panelDigest, request]), judgement };

    // After an objection, the pass of a scope that overlaps this one must not be repeated.
    const stillStands = (earlier: unknown): boolean =>
      judgement.verdict === 'pass' || (earlier as Judgement).verdict !== 'pass';

    return this.state.update(this.scope.spec.id, (past) => {
      const kept = Object.entries(past?.judged ?? {}).filter(([, entry]) => stillStands(entry.judgement));
      return {
        passed: { ...past?.passed, ...passed },
        judged: { ...Object.fromEntries(kept), [this.scopeKey]: last },
      };
    });
  }

  private get scopeKey(): string {
    return this.scope.files ? 'files' : `node ${this.scope.top?.id}`;
  }
}

/** A file in no task may serve any task, and a task with no file may rest on any file. */
function taskDigests({ root }: Project, scope: Scope, panel: string): Map<string, string> {
  const { spec, tasks, tree, loose } = scope;
  const contents = new Map(
    tasks.flatMap((task) => plannedPaths(root, task)).map((path): [string, string[]] => [path, []]),
  );
  for (const [path, content] of tree.files) {
    for (const place of placesOf(path)) contents.get(place)?.push(`${path} ${content}`);
  }

  const places = new Map([...contents].map(([place, files]) => [place, fingerprintOf(files.sort())]));
  const strays = loose.map(({ path }) => `${path} ${tree.files.get(path)}`).sort();
  const shared = fingerprintOf([panel, describeSpec(spec), strays]);

  return new Map(
    tasks.map((task) => {
      const own = plannedPaths(root, task).map((path) => places.get(path));
      const words = [task, ...contextOf(scope, [task])].map(describeNode);
      return [task.id, fingerprintOf([shared, words, own.length > 0 ? own : tree.hash])];
    }),
  );
}
