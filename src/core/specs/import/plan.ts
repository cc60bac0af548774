import type { PlannedNode } from '../edit/planting.ts';
import type { Fields } from '../format.ts';

/** Another tool's plan, in Foundry's terms. */
export interface ImportedPlan {
  name?: string;
  metadata: Fields;
  phases: PlannedNode[];
  warnings: string[];
}
