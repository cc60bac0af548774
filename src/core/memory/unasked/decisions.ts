import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { settledStamp } from '../../../platform/file-stamp.ts';
import { clip } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { journalOf } from '../../specs/journal.ts';
import { specsFolder } from '../../specs/location.ts';
import { Spec } from '../../specs/spec.ts';
import { SpecStore } from '../../specs/store.ts';
import type { Entity } from '../entity.ts';

function decisionsOf(spec: Spec): Entity[] {
  const decisions = new Map<string, Entity>();

  for (const { title, content, timestamp, task_id } of journalOf(spec, {
    entry_type: 'decision',
  }).reverse()) {
    const name = `${clip(title, 200)} (${spec.id})`;
    const source = ['From the journal', timestamp.slice(0, 10), task_id && clip(task_id, 100)]
      .filter(Boolean)
      .join(', ');
    const earlier = decisions.get(name)?.observations ?? [];
    decisions.set(name, {
      name,
      entityType: 'decision',
      observations: [...earlier, clip(content, 5_000), source],
    });
  }
  return [...decisions.values()];
}

/** The decisions in every spec's journal, seen as entities. They are stored in the specs alone. */
export class JournalDecisions {
  private byPath = new Map<string, { stamp?: string; decisions: Entity[] }>();
  private byName = new Map<string, Entity>();

  constructor(private readonly project: Project) {}

  /** The same map for as long as no spec changes. A spec that cannot be read has none. */
  current(): ReadonlyMap<string, Entity> {
    const { toolsets, specs_dir } = this.project.settings;
    if (!toolsets.includes('specs') || !existsSync(resolve(this.project.root, specs_dir))) return new Map();

    const store = this.project.use(SpecStore);
    const specs = specsFolder(this.project);
    const byPath: typeof this.byPath = new Map();
    let isSame = true;

    for (const file of store.files()) {
      const path = join(specs, file.folder, `${file.id}.json`);
      const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
      const stamp = stats && settledStamp(stats);

      let entry = this.byPath.get(path);
      if (!stamp || entry?.stamp !== stamp) {
        const spec = store.tryRead(file);
        // A broken spec stays broken until it changes, but a failure of the disk may pass.
        const mayPass = !(spec instanceof Spec) && spec.code === 'FILE_SYSTEM_ERROR';
        entry = {
          stamp: mayPass ? undefined : stamp,
          decisions: spec instanceof Spec ? decisionsOf(spec) : [],
        };
        isSame = false;
      }
      byPath.set(path, entry);
    }

    if (!isSame || byPath.size !== this.byPath.size) {
      const all = [...byPath.values()].flatMap(({ decisions }) => decisions);
      this.byName = new Map(all.map((entity) => [entity.name, entity]));
    }
    this.byPath = byPath;
    return this.byName;
  }
}
