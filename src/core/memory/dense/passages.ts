import { clip } from '../../../platform/text.ts';
import type { Entity } from '../entity.ts';

/** In characters. Small embedding models refuse more than 512 tokens. */
export const longestPassage = 1_200;

/**
 * An entity as texts that a model can take, each headed by its name.
 * `masked` sees each text whole, because a credential that a cut had split would go unnoticed.
 */
export function passagesOf(
  { name, entityType, observations }: Entity,
  masked: (text: string) => string,
): string[] {
  const heading = clip(masked(`${name} (${entityType})`), 200);
  const body = masked(observations.join('\n'));
  const room = longestPassage - heading.length;
  const passages: string[] = [];

  for (let start = 0, end = 0; start < body.length || passages.length === 0; start = end) {
    const piece = body.slice(start, start + room);
    const cut = start + room >= body.length ? -1 : Math.max(piece.lastIndexOf('\n'), piece.lastIndexOf(' '));
    end = start + (cut > room / 2 ? cut + 1 : room);
    passages.push(`${heading}\n${body.slice(start, end)}`.toWellFormed());
  }
  return passages;
}
