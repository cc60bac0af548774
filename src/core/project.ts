import { realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { checkoutTop } from '../platform/checkout.ts';
import type { Layer } from '../platform/config.ts';
import { FoundryError } from '../platform/errors.ts';
import { ifPresent, resolveInside } from '../platform/files.ts';
import { makeIgnoredFolder } from '../platform/ignored-folder.ts';
import type { Environment } from '../platform/programs.ts';
import { afterThisTurn } from '../platform/turn.ts';
import { type LoadedSettings, type Settings, settingsReader } from './settings.ts';

export interface Surroundings {
  cwd: string;
  env: Environment;
  /** Settings given on the command line, by key. */
  flags: Record<string, string>;
  /** The program and arguments that start Foundry, for work that must outlive this process. */
  command: string[];
  now: () => number;
  /** The project is removed once it closes, so closing waits for that work too. */
  isScratch?: true;
}

/** State that lives as long as its project, made on first use. If it has `close`, the project calls it. */
export type Service<Instance extends object> = new (project: Project) => Instance;

export const localFolder = '.foundry/local';

function findRoot({ cwd, env, flags }: Surroundings): string {
  const chosen = flags.root || env.FOUNDRY_MCP_ROOT;
  const root = chosen ? resolve(cwd, chosen) : (checkoutTop(cwd) ?? cwd);
  if (ifPresent(() => statSync(root))?.isDirectory()) return realpathSync.native(root);

  throw new FoundryError(
    'INVALID_SETTINGS',
    `The project folder ${root} does not exist.`,
    'Correct --root or FOUNDRY_MCP_ROOT.',
  );
}

/** The repository being served, with its settings and services. */
export class Project {
  readonly root: string;
  readonly env: Environment;
  readonly now: () => number;
  closing = false;

  private readonly readSettings: () => LoadedSettings;
  private settingsThisTurn?: LoadedSettings;
  private readonly services = new Map<Service<object>, { close?: () => Promise<void> | void }>();

  constructor(readonly surroundings: Surroundings) {
    this.root = findRoot(surroundings);
    this.env = surroundings.env;
    this.now = surroundings.now;
    this.readSettings = settingsReader(this.root, this.env, surroundings.flags);
  }

  /** Follows edits to the files, and throws while a settings file is broken. */
  get settings(): Settings {
    return this.loadedSettings().values;
  }

  /** The settings without the project's file, which whoever wrote the repository controls. */
  get usersOwnSettings(): Settings {
    return this.loadedSettings().usersOwn;
  }

  get settingLayers(): Layer[] {
    return this.loadedSettings().layers;
  }

  readonly use = <Instance extends object>(service: Service<Instance>): Instance => {
    if (!this.services.has(service)) this.services.set(service, new service(this));
    return this.services.get(service) as Instance;
  };

  /** A path under `.foundry/local`, which may not exist. */
  localPath(...parts: string[]): string {
    return resolveInside(this.root, join(localFolder, ...parts));
  }

  /** A folder under `.foundry/local`, created if need be. */
  localFolder(name: string): string {
    return makeIgnoredFolder(this.root, localFolder, name);
  }

  lockPath(name: string): string {
    return join(this.localFolder('locks'), name);
  }

  async close(): Promise<void> {
    this.closing = true;
    await Promise.all([...this.services.values()].map((service) => service.close?.()));
  }

  /** Calls that arrive together share one look at the files, which would otherwise be most of their cost. */
  private loadedSettings(): LoadedSettings {
    if (this.settingsThisTurn) return this.settingsThisTurn;

    this.settingsThisTurn = this.readSettings();
    afterThisTurn(() => {
      this.settingsThisTurn = undefined;
    });
    return this.settingsThisTurn;
  }
}
