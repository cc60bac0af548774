import { listSome } from '../../../platform/text.ts';
import type { PlannedNode } from '../edit/planting.ts';
import type { Fields } from '../format.ts';

/** Another tool's plan, in Foundry's terms. */
export interface ImportedPlan {
  name?: string;
  metadata: Fields;
  phases: PlannedNode[];
  warnings: string[];
}

/** A warning that names the items, or none if there are none. */
export function warningOf(lead: string, items: string[], most = 10): string[] {
  return items.length > 0 ? [`${lead}: ${listSome(items, most)}.`] : [];
}
