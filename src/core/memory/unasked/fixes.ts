import { clip } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { credentialMasker } from '../../secrets.ts';
import { addEntities } from '../entity-edits.ts';
import { Memory } from '../memory.ts';
import { quietly } from './quietly.ts';

export interface Failure {
  /** The failure digest's, which is equal for two jobs that failed the same way. */
  signature: string;
  check: string;
  cause: string;
}

const fixLead = 'Fixed by ';

function nameFor(signature: string): string {
  return `Failure ${signature}`;
}

/** Remembers that `task` fixed this failure, with what its author said of the work. */
export async function rememberFix(
  project: Project,
  { signature, check, cause }: Failure,
  task: string,
  note: string,
): Promise<void> {
  const masked = credentialMasker(project);
  const safe = (text: string): string => clip(masked(text), 2_000);

  const entity = {
    name: nameFor(signature),
    entityType: 'failure',
    observations: [`\`${check}\` failed: ${cause}`, `${fixLead}${task}: ${note}`].map(safe),
  };
  await project.use(Memory).write((graph) => addEntities(graph, [entity]));
}

/** What was said when a failure with this signature was last fixed. */
export function recallFix(project: Project, signature: string): Promise<string | undefined> {
  return quietly(project, async () => {
    const name = nameFor(signature);
    const entity = (await project.use(Memory).read()).entity(name);
    const fix = entity?.observations.findLast((text) => text.startsWith(fixLead));
    return fix && `Memory has this failure (${name}): ${JSON.stringify(clip(fix, 600))}.`;
  });
}
