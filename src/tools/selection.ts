import type { Project } from '../core/project.ts';
import { type Settings, toolsetNames } from '../core/settings.ts';
import { FoundryError } from '../platform/errors.ts';

export type Selection = Pick<Settings, 'toolsets' | 'read_only'>;

export function isSelected(name: string, { toolsets }: Selection): boolean {
  return name === 'server' || toolsets.some((chosen) => chosen === name);
}

/** Which tools are served. That never changes, so a call need not read the settings to learn it. */
export class ServedTools {
  private settled?: Selection;

  constructor(private readonly project: Project) {}

  /** Throws while the settings are broken, so that a lost `read_only` cannot let a write through. */
  get selection(): Selection {
    this.settled ??= this.project.settings;
    return this.settled;
  }

  /** Broken settings still give a list, so that the client connects and a call can say what is wrong. */
  get listedSelection(): Selection {
    try {
      return this.selection;
    } catch (error) {
      if (!(error instanceof FoundryError)) throw error;
      return { toolsets: [...toolsetNames], read_only: this.project.surroundings.flags.read_only === 'true' };
    }
  }
}
