import { tally } from '../../core/specs/evidence/tally.ts';
import type { Status } from '../../core/specs/format.ts';
import { describeProgress, type Spec } from '../../core/specs/spec.ts';
import type { SpecFile, SpecStore } from '../../core/specs/store.ts';
import { isClaimed, readyTasks } from '../../core/specs/work/next.ts';
import { describeClaim, inTheWay } from '../../core/specs/work/obstacles.ts';
import { FoundryError } from '../../platform/errors.ts';
import { type Infer, integer, object, optional, record, string } from '../../platform/schema.ts';
import { clip, firstOf } from '../../platform/text.ts';
import { lines, progress } from './fields.ts';

export const specRow = object({
  spec_id: string(),
  status: string(),
  title: optional(string()),
  completed_tasks: optional(integer()),
  total_tasks: optional(integer()),
  progress_percentage: optional(integer()),
  error: optional(string()),
});

/** A spec in a list, where `status` is its folder. */
export function rowOf(store: SpecStore, file: SpecFile): Infer<typeof specRow> {
  const spec = store.tryRead(file);
  const place = { spec_id: file.id, status: file.folder };
  if (spec instanceof FoundryError) return { ...place, error: clip(spec.message, 300) };

  const { percentage, ...counts } = spec.progress;
  return { ...place, title: clip(spec.title, 120), ...counts, progress_percentage: percentage };
}

const stages: Record<Status, string> = {
  pending: 'has not begun',
  in_progress: 'is under way',
  blocked: 'has a blocker',
  failed: 'has failed',
  completed: 'is finished',
};

/** In words, since `folder` and `status` share their values. */
export function standingOf({ list, folder, status }: Spec): string {
  return `The spec is ${folder}, and its work ${stages[status]}: ${describeProgress(list)}.`;
}

export const summaryFields = {
  spec_id: string(),
  title: string(),
  summary: string(),
  folder: string(),
  mission: optional(string()),
  progress,
  verification: record(integer()),
  phases: lines,
  claims: optional(lines),
  ready: lines,
  in_the_way: optional(lines),
};

const summary = object(summaryFields);

export function summaryOf(spec: Spec): Infer<typeof summary> {
  const { mission } = spec;
  const ready = readyTasks(spec).map(({ id, title }) => `${id} ${clip(title, 60)}`);
  const claims = spec.list.filter(isClaimed).map(describeClaim);
  const phases = spec.phases.map(
    ({ id, title, status, completed, total }) => `${id} ${clip(title, 60)}: ${status}, ${completed}/${total}`,
  );

  return {
    spec_id: spec.id,
    title: clip(spec.title, 200),
    summary: standingOf(spec),
    folder: spec.folder,
    mission: mission && clip(mission, 500),
    progress: spec.progress,
    verification: tally(spec),
    phases: firstOf(phases, 20),
    claims: claims.length > 0 ? firstOf(claims, 5) : undefined,
    ready: firstOf(ready, 5),
    in_the_way: ready.length === 0 && !spec.isComplete ? inTheWay(spec) : undefined,
  };
}
