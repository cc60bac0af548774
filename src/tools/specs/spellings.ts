import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Project } from '../../core/project.ts';
import { specsFolder } from '../../core/specs/location.ts';
import { checkoutTop } from '../../platform/checkout.ts';
import { FoundryError } from '../../platform/errors.ts';
import { ifPresent, isInside } from '../../platform/files.ts';
import { plainText, quoted } from '../../platform/text.ts';
import type { Arguments } from '../operation.ts';

/* Calls as they are written for the Python foundry-mcp, which the routers take without advertising them. */

export type Rewrites = Record<string, (args: Arguments) => Arguments>;

/** Moves arguments to the names that Foundry uses. One that is mapped to null is dropped. */
export function renamed(args: Arguments, names: Record<string, string | null>): Arguments {
  const result = { ...args };

  for (const [old, current] of Object.entries(names)) {
    if (current && args[old] != null) result[current] ??= args[old];
    delete result[old];
  }
  return result;
}

/** One text stands for a list of one, unless it is a list in JSON, which some clients send. */
export function asList(value: unknown): unknown {
  return typeof value === 'string' && !/^(\[.*\]|null|)$/s.test(value.trim()) ? [value] : value;
}

/** The rewrite of an old action that Foundry does not have, which says what does its job. */
export function notOffered(instead: string): Rewrites[string] {
  return ({ action }) => {
    const message = `${quoted(action)} is an action of the Python foundry-mcp that Foundry does not offer.`;
    throw new FoundryError('VALIDATION_ERROR', message, instead, { argument: 'action' });
  };
}

/** A server has one project, so a call meant for another, even a worktree within it, must not be carried out in this one. */
function refuseOtherProject(project: Project, place: unknown): void {
  if (typeof place !== 'string' || ['', 'null'].includes(place)) return;

  const path = resolve(project.root, place);
  const isOurs =
    isInside(project.root, path) &&
    checkoutTop(ifPresent(() => realpathSync.native(path)) ?? path) === checkoutTop(project.root);
  if (isOurs || path === specsFolder(project)) return;

  const message = `This server works in ${project.root}, not in ${quoted(place)}.`;
  throw new FoundryError('OUTSIDE_PROJECT', message, 'Start a server with --root for that project.');
}

/** A router's `adapt`: `rewrites` turns each of the old actions into one of the router's own. */
export function adapter(rewrites: Rewrites = {}): (raw: Arguments, project: Project) => Arguments {
  return (raw, project) => {
    const action = plainText(raw.action).toLowerCase().replaceAll('_', '-');
    const places = action === 'import' ? ['workspace'] : ['workspace', 'path'];
    for (const key of places) refuseOtherProject(project, raw[key]);

    const args = renamed(raw, Object.fromEntries(places.map((key) => [key, null])));
    if (args.dry_run === false) delete args.dry_run;
    return Object.hasOwn(rewrites, action) ? (rewrites[action]?.(args) ?? args) : args;
  };
}
