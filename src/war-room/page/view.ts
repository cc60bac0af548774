import type { ProjectView } from '../routes/project.ts';
import type { Api } from './api.ts';
import type { Child } from './dom.ts';

/** What a view works with. `signal` aborts when the person leaves it. */
export interface Visit {
  api: Api;
  project: ProjectView;
  signal: AbortSignal;
}

/** `parts` are the segments of the address after the section's name. */
export type View = (visit: Visit, parts: string[]) => Child;

export function pathOf(...segments: string[]): string {
  return segments.map((segment) => encodeURIComponent(segment.toWellFormed())).join('/');
}

export function linkTo(...segments: string[]): string {
  return `#/${pathOf(...segments)}`;
}

/** Records a choice within a view in the address, so that a reload or a copied link keeps it. */
export function remember(...segments: string[]): void {
  history.replaceState(history.state, '', linkTo(...segments));
}
