import { FoundryError } from '../../platform/errors.ts';
import { quoted } from '../../platform/text.ts';

const iso = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** Epoch milliseconds, from those or from ISO 8601. A time with no zone is UTC, as the log's times are. */
export function parseTime(given: string): number {
  const text = given.trim();
  if (/^\d{1,15}(?:\.\d+)?$/.test(text)) return Math.floor(Number(text));

  const [, date = '', clock = '00:00', zone = 'Z'] = text.match(iso) ?? [];
  const time = Date.parse(`${date}T${clock}${zone}`);
  // `Date` would take 30 February for a day in March.
  if (!Number.isNaN(time) && new Date(date).toISOString().startsWith(date)) return time;

  throw new FoundryError(
    'VALIDATION_ERROR',
    `${quoted(given)} is not a time.`,
    'Give epoch milliseconds, or ISO 8601 such as 2026-03-01T09:30:00Z.',
  );
}
