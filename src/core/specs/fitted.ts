import { isRecord } from '../../platform/schema.ts';
import { clip } from '../../platform/text.ts';

function cut(value: unknown, length: number, depth: number, shorten: typeof clip): unknown {
  const most = Math.ceil(length / 20);
  if (typeof value === 'string') return shorten(value, length);
  if (typeof value !== 'object' || value === null) return value;
  if (depth > 8) return '…';

  if (isRecord(value)) {
    const entries = Object.entries(value).slice(0, most + 20);
    return Object.fromEntries(
      entries.map(([key, item]) => [clip(key, 100), cut(item, length, depth + 1, shorten)]),
    );
  }

  const items = (value as unknown[]).slice(0, most).map((item) => cut(item, length, depth + 1, shorten));
  const more = (value as unknown[]).length - most;
  return more > 0 && typeof items[0] === 'string' ? [...items, `… and ${more} more`] : items;
}

/** The value itself if its JSON fits in `room`; else a copy with its longest texts and lists cut until it does. */
export function fitted<Value>(value: Value, room: number, shorten = clip): Value {
  let result = value;

  for (let length = room; length > 30 && JSON.stringify(result ?? '').length > room; length *= 0.8) {
    result = cut(value, Math.floor(length), 0, shorten) as Value;
  }
  return result;
}
