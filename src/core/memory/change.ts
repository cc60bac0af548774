import { nestingLimit } from '../../platform/json.ts';
import { isRecord } from '../../platform/schema.ts';

/* The lines of the log. docs/memory.md describes them, and every later release must read them. */

/**
 * Earlier releases share the file, and skip a line of a later version. So raise it only on the lines of a call
 * that they would misread, and on all of that call's lines. They would call a new `op` under version 1 damage.
 */
export const formatVersion = 1;

export interface RelationKey {
  from: string;
  to: string;
  relationType: string;
}

export interface RelationFields {
  strength?: number;
  confidence?: number;
  metadata?: Record<string, unknown>;
}

/** `seen` names the calls whose work is being undone, so that what another branch added is left alone. */
export type EntityEdit =
  | { op: 'add'; name: string; entityType: string; observations: string[] }
  | { op: 'remove'; name: string; observations: string[]; seen: string[] }
  | { op: 'delete'; name: string; seen: string[] };

export type RelationEdit = RelationKey &
  (({ op: 'relate' | 'update' } & RelationFields) | { op: 'unrelate'; seen: string[] });

export type Edit = EntityEdit | RelationEdit;

export interface Stamp {
  /** ISO 8601 in UTC with milliseconds, so that text order is time order. */
  at: string;
  /** Shared by the lines of one call. */
  id: string;
  /** How many more lines that call wrote. */
  more?: number;
}

export type EntityChange = Stamp & EntityEdit;
export type RelationChange = Stamp & RelationEdit;

/** `void` cancels the lines of the call `id`: its writer was killed midway, or a person has undone it. */
export type Change = EntityChange | RelationChange | (Stamp & { op: 'void' });

type Line = Record<string, unknown>;

const time = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

const isText = (value: unknown): value is string => typeof value === 'string';
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isShare = (value: unknown): boolean =>
  value === undefined || (typeof value === 'number' && value >= 0 && value <= 1);
const isShallow = (value: unknown, levels: number): boolean =>
  typeof value !== 'object' ||
  (levels > 0 && Object.values(value ?? {}).every((item) => isShallow(item, levels - 1)));
const hasKey = (line: Line): boolean => isText(line.from) && isText(line.to) && isText(line.relationType);
const hasFields = ({ strength, confidence, metadata }: Line): boolean =>
  isShare(strength) &&
  isShare(confidence) &&
  (metadata === undefined || (isRecord(metadata) && isShallow(metadata, nestingLimit + 1)));

/** Written out, not as schemas, because loading checks every line of a large file. */
function fitsItsOperation(line: Line): boolean {
  switch (line.op) {
    case 'add':
      return isText(line.name) && isText(line.entityType) && isTexts(line.observations);
    case 'remove':
      return isText(line.name) && isTexts(line.observations) && isTexts(line.seen);
    case 'delete':
      return isText(line.name) && isTexts(line.seen);
    case 'relate':
    case 'update':
      return hasKey(line) && hasFields(line);
    case 'unrelate':
      return hasKey(line) && isTexts(line.seen);
    default:
      return line.op === 'void';
  }
}

export function isTime(value: unknown): boolean {
  return isText(value) && time.test(value);
}

export function isChange(line: unknown): line is Change {
  if (!isRecord(line) || line.v !== formatVersion) return false;
  return isText(line.id) && isTime(line.at) && typeof (line.more ?? 0) === 'number' && fitsItsOperation(line);
}

export function isAboutEntity<Kind extends Edit>(edit: Kind): edit is Kind & EntityEdit {
  return edit.op === 'add' || edit.op === 'remove' || edit.op === 'delete';
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** An order that depends on the lines alone, never on where a merge has put them. */
export function compareStamps(a: Stamp, b: Stamp): number {
  return compareText(a.at, b.at) || compareText(a.id, b.id) || (b.more ?? 0) - (a.more ?? 0);
}
