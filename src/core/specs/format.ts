import { foldName } from '../../platform/nearest.ts';
import { isRecord } from '../../platform/schema.ts';
import { plainText } from '../../platform/text.ts';

/* The spec file as it is stored. People and older tools write it too, so little about a value is certain. */

export const folders = ['pending', 'active', 'completed', 'archived'] as const;
const nodeTypes = ['spec', 'phase', 'group', 'task', 'subtask', 'verify'] as const;
export const statuses = ['pending', 'in_progress', 'completed', 'blocked', 'failed'] as const;
const verificationTypes = ['run-tests', 'fidelity', 'manual'] as const;
export const taskCategories = ['investigation', 'implementation', 'refactoring', 'decision', 'research'];
export const rootId = 'spec-root';

export type Folder = (typeof folders)[number];
export type NodeType = (typeof nodeTypes)[number];
export type Status = (typeof statuses)[number];
export type VerificationType = (typeof verificationTypes)[number];
export type Fields = Readonly<Record<string, unknown>>;

export interface SpecDocument extends Fields {
  hierarchy: Readonly<Record<string, Fields>>;
  journal?: readonly unknown[];
}

const otherStatuses: Record<string, Status> = {
  todo: 'pending',
  open: 'pending',
  notstarted: 'pending',
  doing: 'in_progress',
  started: 'in_progress',
  done: 'completed',
  complete: 'completed',
};

function spelt<Word extends string>(value: unknown, words: readonly Word[]): Word | undefined {
  if (words.includes(value as Word)) return value as Word;
  return words.find((word) => foldName(word) === foldName(plainText(value)));
}

export function statusFrom(value: unknown): Status | undefined {
  const status = spelt(value ?? 'pending', statuses);
  return status ?? otherStatuses[spelt(value, Object.keys(otherStatuses)) ?? ''];
}

export function typeFrom(value: unknown): NodeType | undefined {
  return spelt(value, nodeTypes);
}

/** A kind that nothing can run is left to a person. */
export function verificationTypeFrom(value: unknown): VerificationType {
  if (!value || spelt(value, ['auto', 'test'])) return 'run-tests';
  return spelt(value, verificationTypes) ?? 'manual';
}

/** A field that holds a list of texts, or one text. */
export function textsOf(value: unknown): readonly string[] {
  if (!Array.isArray(value)) return typeof value === 'string' && value.trim() ? [value] : [];
  if (value.every((item) => typeof item === 'string')) return value;
  return value.map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value.trim() || undefined : textsOf(value).join('\n') || undefined;
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}
