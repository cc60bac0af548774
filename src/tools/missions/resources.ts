import { Missions } from '../../core/missions/missions.ts';
import { readInside } from '../../platform/read-inside.ts';
import type { ResourceKind } from '../toolset.ts';

const largestMegabytes = 10;

export const artifacts: ResourceKind = {
  uri: 'foundry://missions/{mission_id}/{+artifact}',
  name: 'mission-artifact',
  description: 'A text that a mission wrote, such as SPEC.md.',
  mimeType: 'text/markdown',
  list: ({ use }) =>
    use(Missions)
      .unfinished()
      .filter(({ state }) => state.artifacts.has('SPEC.md'))
      .map(({ id, state }) => ({
        uri: `foundry://missions/${id}/SPEC.md`,
        name: `${id} SPEC.md`,
        description: state.charter.title,
      })),
  read: ({ mission_id = '', artifact = '' }, { use }) =>
    artifact.endsWith('.png')
      ? undefined
      : readInside(use(Missions).get(mission_id).artifacts, artifact, largestMegabytes)?.toString(),
};
