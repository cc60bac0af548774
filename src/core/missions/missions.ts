import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { FoundryError, systemCode } from '../../platform/errors.ts';
import { ifPresent } from '../../platform/files.ts';
import { quoted } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { type EventBody, isFinal } from './events.ts';
import { Mission } from './mission.ts';

const idPattern = /^mission-(\d{1,9})$/;

/** The project's missions, a folder each under `.foundry/local/missions`. */
export class Missions {
  private readonly opened = new Map<string, Mission>();

  constructor(private readonly project: Project) {}

  /** Newest first, and not yet read. A folder may have no log, as when its mission is just being made. */
  list(): Mission[] {
    return this.numbers().map((number) => this.open(`mission-${number}`));
  }

  get(id: string): Mission {
    const mission = idPattern.test(id) ? this.open(id) : undefined;
    if (mission?.exists) return mission;

    const remediation = 'get_mission_status without an id lists the missions.';
    throw new FoundryError('NOT_FOUND', `There is no mission ${quoted(id)}.`, remediation);
  }

  /** Those that have not ended. One that cannot be read is left to the list to report. */
  unfinished(): Mission[] {
    return this.list().filter(
      (mission) => !mission.plainlyEnded && mission.isReadable && !isFinal(mission.state.status),
    );
  }

  create(firstEvents: (id: string) => EventBody[]): Mission {
    const folder = this.project.localFolder('missions');

    for (let number = (this.numbers()[0] ?? 0) + 1; ; number++) {
      const id = `mission-${number}`;
      try {
        mkdirSync(join(folder, id));
      } catch (error) {
        if (systemCode(error) === 'EEXIST') continue;
        throw error;
      }

      const mission = this.open(id);
      mission.begin(firstEvents(id));
      return mission;
    }
  }

  private numbers(): number[] {
    const names = ifPresent(() => readdirSync(this.project.localPath('missions'))) ?? [];
    return names.flatMap((name) => Number(name.match(idPattern)?.[1]) || []).sort((a, b) => b - a);
  }

  private open(id: string): Mission {
    const { project } = this;
    const mission = this.opened.get(id) ?? new Mission(id, project.localPath('missions', id), project.now);
    this.opened.set(id, mission);
    return mission;
  }
}
