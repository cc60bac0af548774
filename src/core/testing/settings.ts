import { array, object, optional, type Schema, string, withDefault } from '../../platform/schema.ts';
import { seconds } from '../recipes/settings.ts';

/** Each preset, with the seconds that it may take unless the settings say otherwise. */
const usualTimeouts = { quick: 60, full: 300, unit: 120, integration: 300, smoke: 30 };

export type Preset = keyof typeof usualTimeouts;
export const presets = Object.keys(usualTimeouts) as Preset[];

function forEachPreset<S extends Schema>(make: (preset: Preset) => S): Record<Preset, S> {
  return Object.fromEntries(presets.map((preset) => [preset, make(preset)])) as Record<Preset, S>;
}

export const testSettings = object({
  ...forEachPreset((preset) => optional(string(`The recipe of the ${preset} preset, and any arguments.`))),
  may_be_empty: withDefault(array(string(), 'Recipes that pass even when a runner reports no tests.'), []),
  timeouts: object(
    forEachPreset((preset) => seconds(`Seconds before a ${preset} run is stopped.`, usualTimeouts[preset])),
  ),
});
