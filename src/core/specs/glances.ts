import { statSync } from 'node:fs';
import { FoundryError } from '../../platform/errors.ts';
import { settledStamp } from '../../platform/file-stamp.ts';
import { ifPresent } from '../../platform/files.ts';
import { plainText } from '../../platform/text.ts';
import { unfinished } from './lifecycle.ts';
import type { Spec } from './spec.ts';

export interface Glance {
  open: string[];
  /** When the spec was last worked on. */
  time: number;
  /** Why it cannot be read. */
  error?: string;
}

function glanceAt(spec: Spec | FoundryError): Glance {
  if (spec instanceof FoundryError) return { open: [], time: 0, error: spec.message };
  return { open: unfinished(spec), time: Date.parse(plainText(spec.document.last_updated)) || 0 };
}

/** The little that is asked of every filed spec. There may be too many of those to keep parsed. */
export class Glances {
  private readonly known = new Map<string, { stamp?: string; glance: Glance }>();

  of(path: string, read: () => Spec | FoundryError): Glance {
    const stamp = ifPresent(() => settledStamp(statSync(path, { bigint: true })));
    const known = this.known.get(path);
    if (stamp && known?.stamp === stamp) return known.glance;

    const glance = glanceAt(read());
    this.known.set(path, { stamp, glance });
    return glance;
  }
}
