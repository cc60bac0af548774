import { FoundryError } from '../../platform/errors.ts';
import { suggest } from '../../platform/nearest.ts';
import { quoted } from '../../platform/text.ts';
import { type ProviderId, providerIds } from './settings.ts';

export interface Choice {
  id: ProviderId;
  model?: string;
}

/** A model's name goes into a URL or a command line, where it must not read as a path or an option. */
export function checkedModel(model: string): string {
  if (/^[\w/][\w.:/@+[\]-]{0,199}$/.test(model)) return model;

  const message = `${quoted(model)} is not the name of a model.`;
  throw new FoundryError('VALIDATION_ERROR', message, "Give the model's id as its provider spells it.");
}

/** Reads `ID` or `ID:MODEL`. `origin` is the setting or argument to blame. */
export function parseChoice(text: string, origin: string): Choice {
  const [name = '', ...model] = text.trim().split(':');
  const id = providerIds.find((known) => known === name.toLowerCase().replaceAll('_', '-'));
  if (id) return { id, model: model.length > 0 ? checkedModel(model.join(':')) : undefined };

  const message = `${origin}: ${quoted(name)} is not a provider.`;
  throw new FoundryError('VALIDATION_ERROR', message, suggest(name, providerIds));
}
