import { existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { FoundryError, systemCode, toFoundryError } from '../../platform/errors.ts';
import { ifPresent, resolveInside } from '../../platform/files.ts';
import { awaitGit } from '../../platform/git-updates.ts';
import { withLock } from '../../platform/lock.ts';
import { suggest } from '../../platform/nearest.ts';
import { listSome, quoted } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { withoutCredentials } from '../secrets.ts';
import { ignoredFolder } from './backups.ts';
import { type Loaded, SpecCache } from './cache.ts';
import { parseDocument, repeatedIds } from './document.ts';
import { Draft } from './draft.ts';
import { type Folder, folders } from './format.ts';
import { type Glance, Glances } from './glances.ts';
import { specsFolder } from './location.ts';
import { moveSpecFile, saveDraft } from './save.ts';
import { Spec } from './spec.ts';

export interface SpecFile {
  id: string;
  folder: Folder;
}

/** The project's specs, as they are on disk now. */
export class SpecStore {
  private readonly cache = new SpecCache();
  private readonly glances = new Glances();

  constructor(private readonly project: Project) {}

  files(among: readonly Folder[] = folders): SpecFile[] {
    const specs = specsFolder(this.project);

    return among.flatMap((folder) =>
      (ifPresent(() => readdirSync(join(specs, folder))) ?? [])
        .filter((name) => name.endsWith('.json') && !name.startsWith('.'))
        .sort()
        .map((name) => ({ id: name.slice(0, -'.json'.length), folder })),
    );
  }

  /** The file's path as a message shows it. */
  nameOf({ id, folder }: SpecFile): string {
    return relative(this.project.root, join(specsFolder(this.project), folder, `${id}.json`));
  }

  pathOf({ id, folder }: SpecFile): string {
    return resolveInside(specsFolder(this.project), join(folder, `${id}.json`));
  }

  read(file: SpecFile): Spec {
    return this.load(file).spec;
  }

  /** The spec, or why it cannot be read, so that one broken file hides no other. */
  tryRead(file: SpecFile): Spec | FoundryError {
    try {
      return this.read(file);
    } catch (error) {
      return toFoundryError(error);
    }
  }

  /** The node ids that the file has twice, as a pasted block or a textual merge leaves them. */
  repeatedIds(file: SpecFile): string[] {
    return repeatedIds(this.load(file).bytes);
  }

  /** Without an id, the one active spec. */
  locate(id?: string): SpecFile {
    if (id === undefined) return this.onlyActive();

    const [named] = this.copiesOf(id);
    if (named) return named;

    const files = this.files();
    const declares = (file: SpecFile): boolean => {
      const spec = this.tryRead(file);
      return spec instanceof Spec && spec.document.spec_id === id;
    };
    const file = files.find(declares);
    if (file) return file;

    const ids = files.map((file) => file.id);
    throw new FoundryError('SPEC_NOT_FOUND', `There is no spec ${quoted(id)}.`, suggest(id, ids));
  }

  open(id?: string): Spec {
    try {
      return this.load(this.locate(id)).spec;
    } catch (error) {
      // Readers take no lock, so another server may have moved the file since it was found.
      if (systemCode(error) !== 'ENOENT') throw error;
      return this.load(this.locate(id)).spec;
    }
  }

  /** Runs `edit` on the newest version under the spec's lock, and has the result on disk before it returns. */
  async change<Result>(
    id: string | undefined,
    edit: (draft: Draft) => Result,
    dryRun = false,
  ): Promise<Result> {
    if (dryRun) return edit(this.draftOf(this.open(id)));

    await awaitGit(specsFolder(this.project));
    const found = this.locate(id).id;

    return this.locked(found, async () => {
      const split = this.splitOf(found);
      if (split) throw split;

      const loaded = this.load(this.locate(found));
      const draft = this.draftOf(loaded.spec);
      const result = edit(draft);

      const place = {
        specs: specsFolder(this.project),
        name: this.nameOf(loaded.spec),
        path: this.pathOf(loaded.spec),
      };
      const bytes = draft.isChanged ? await saveDraft(this.cache, place, loaded, draft) : loaded.bytes;
      if (draft.folder !== loaded.spec.folder)
        await moveSpecFile(this.cache, place, bytes, this.pathOf(draft));
      return result;
    });
  }

  /** Stores a new spec under the first free id of the form `<slug>-<date>-001`. */
  async create(slug: string, folder: Folder, fill: (draft: Draft) => void, dryRun = false): Promise<Spec> {
    const make = (): Spec => {
      const now = this.now();
      const spec_id = freeId(`${slug}-${now.slice(0, 10)}`, this.files());
      const head = { spec_id, title: slug, generated: now, last_updated: now, metadata: {} };
      const derived = { progress_percentage: 0, status: 'pending', current_phase: null };
      const draft = new Draft(
        new Spec(spec_id, folder, { ...head, ...derived, hierarchy: {}, journal: [] }),
        now,
      );
      fill(draft);
      draft.rollUp();

      const spec = draft.finished(folder);
      const bytes = Buffer.from(`${JSON.stringify(spec.document, null, 2)}\n`);
      if (!dryRun) this.cache.write(this.pathOf(spec), { bytes, spec });
      return spec;
    };
    return dryRun ? make() : this.locked('.new', make);
  }

  /** The lock is with the specs, since their folder may be all that two checkouts or containers share. */
  locked<Result>(id: string, work: () => Result | Promise<Result>): Promise<Result> {
    const folder = ignoredFolder(specsFolder(this.project), '.locks');
    return withLock(join(folder, `${id.slice(0, 150)}.lock`), work);
  }

  glance(file: SpecFile): Glance {
    return this.glances.of(join(this.project.root, this.nameOf(file)), () => this.tryRead(file));
  }

  /** Of the completed specs, the one that was worked on last. */
  lastCompleted(): string | undefined {
    const times = this.files(['completed']).map((file) => ({ id: file.id, time: this.glance(file).time }));
    return times.sort((a, b) => a.time - b.time).at(-1)?.id;
  }

  /** The refusal for a spec that git has left in several folders. A write to one copy would not show in another. */
  splitOf(id: string): FoundryError | undefined {
    const copies = this.copiesOf(id);
    if (copies.length <= 1) return undefined;

    const message = `${id} is in several folders: ${copies.map((file) => this.nameOf(file)).join(', ')}.`;
    const remediation = `Delete neither: spec(action="fix", spec_id="${id}") joins them. Until then it cannot be changed.`;
    return new FoundryError('CONFLICT', message, remediation);
  }

  copiesOf(id: string): SpecFile[] {
    const specs = specsFolder(this.project);
    const isPlainName = /^[^./\0][^/\0]{0,240}$/.test(id);

    return folders
      .filter((folder) => isPlainName && existsSync(join(specs, folder, `${id}.json`)))
      .map((folder) => ({ id, folder }));
  }

  private draftOf(spec: Spec): Draft {
    return new Draft(spec, this.now(), (text) => withoutCredentials(this.project, text));
  }

  private now(): string {
    return new Date(this.project.now()).toISOString();
  }

  private onlyActive(): SpecFile {
    const [only, ...others] = this.files(['active']);
    if (only && others.length === 0) return only;

    const ids = this.files(only ? ['active'] : ['pending']).map(({ id }) => id);
    const message = `spec_id is required, because ${only ? `${ids.length} specs are` : 'no spec is'} active.`;
    const filed = !only && this.lastCompleted();
    const remediation = [
      ids.length > 0 && `Pass one of ${listSome(ids, 10)}${only ? '' : ', or lifecycle activate it'}.`,
      filed && `For the one completed last, pass ${filed}.`,
      ids.length === 0 && 'For new work, call spec create.',
    ];
    const advice = remediation.filter(Boolean).join(' ');
    throw new FoundryError('MISSING_REQUIRED', message, advice, { argument: 'spec_id' });
  }

  private load(file: SpecFile): Loaded {
    const parse = (bytes: Buffer): Spec =>
      new Spec(file.id, file.folder, parseDocument(bytes, this.nameOf(file)));
    return this.cache.read(this.pathOf(file), parse);
  }
}

function freeId(stem: string, files: SpecFile[]): string {
  const taken = new Set(files.map(({ id }) => id));

  for (let number = 1; ; number++) {
    const id = `${stem}-${String(number).padStart(3, '0')}`;
    if (!taken.has(id)) return id;
  }
}
