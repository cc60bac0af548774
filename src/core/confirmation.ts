import { FoundryError } from '../platform/errors.ts';
import type { Call } from './call.ts';
import type { Project } from './project.ts';

export interface Danger {
  /** Exactly what would be run or done. */
  command: string;
  reason: string;
}

/** The one gate before anything dangerous. It returns only when the work may go ahead. */
export async function requireConfirmation(
  project: Project,
  call: Call,
  { command, reason }: Danger,
  confirmed: boolean | undefined,
): Promise<void> {
  if (confirmed !== true) {
    throw new FoundryError(
      'NEEDS_CONFIRMATION',
      `\`${command}\` needs confirmation: ${reason}. Nothing was run.`,
      'If the user wants this, call again with confirm: true.',
      { status: 'needs_confirmation', command, reason },
    );
  }

  const question = `Allow this in ${project.root}?\n\n${command}\n\nIt needs confirmation: ${reason}.`;
  if (project.settings.gate.ask && (await call.ask(question)) === false) {
    throw new FoundryError(
      'CONFIRMATION_DECLINED',
      `The user did not allow \`${command}\`. Nothing was run.`,
      'Do not retry or run it another way. Ask the user how to go on.',
    );
  }
  call.signal.throwIfAborted();
}
