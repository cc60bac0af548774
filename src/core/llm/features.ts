import { FoundryError } from '../../platform/errors.ts';
import type { Project } from '../project.ts';
import type { Settings } from '../settings.ts';

export type Features = Settings['features'];

/** A project's file can turn a feature off, but not back on. */
export function featuresOf(project: Project): Features {
  if (project.usersOwnSettings === project.settings) return project.settings.features;

  const turnedOff = Object.entries(project.usersOwnSettings.features).filter(([, isOn]) => !isOn);
  return { ...project.settings.features, ...Object.fromEntries(turnedOff) };
}

/** Why no model may be called, if one of `needed` is off. */
export function switchedOff(project: Project, ...needed: (keyof Features)[]): FoundryError | undefined {
  const features = featuresOf(project);
  const name = needed.find((each) => !features[each]);
  return name && new FoundryError('FEATURE_DISABLED', `features.${name} is off.`, 'The user can turn it on.');
}
