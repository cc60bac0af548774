import { FoundryError } from '../../../platform/errors.ts';
import { textOf } from '../../specs/format.ts';
import type { SpecNode } from '../../specs/nodes.ts';
import type { Spec } from '../../specs/spec.ts';

const toldFields = ['mission', 'description', 'details', 'file_path', 'acceptance_criteria'];
const longest = 38_000;

function lineOf({ id, title, blockedBy, metadata }: SpecNode): string {
  const facts = toldFields.flatMap((field) => {
    const value = textOf(metadata[field]);
    return value ? `\n  ${field}: ${value}` : [];
  });
  return `- ${id}: ${title}${blockedBy.length > 0 ? ` (after ${blockedBy.join(', ')})` : ''}${facts.join('')}`;
}

/** What is left to do in a spec, as a briefing. */
export function openWorkOf(spec: Spec): string {
  if (spec.isComplete)
    throw new FoundryError('CONFLICT', `${spec.id} has no open task.`, 'Choose another spec.');

  const open = spec.list.filter(({ status }) => status !== 'completed');
  const purpose = toldFields.flatMap((field) => textOf(spec.metadata[field]) ?? []);
  const briefing = [`The open work of the spec "${spec.title}":`, ...purpose, ...open.map(lineOf)].join('\n');
  if (briefing.length <= longest) return briefing;

  const message = `The open work of ${spec.id} takes ${briefing.length} characters, and a mission can take ${longest}.`;
  throw new FoundryError('LIMIT_EXCEEDED', message, 'Start a mission with one phase as its goal.');
}
