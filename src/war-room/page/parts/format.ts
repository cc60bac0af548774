import { type Child, tag } from '../dom.ts';

export function figure(value: number): string {
  return value.toLocaleString('en');
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1_000);
  if (milliseconds < 1_000) return `${milliseconds} ms`;
  if (seconds < 60) return `${(milliseconds / 1_000).toFixed(1)} s`;
  if (seconds < 3_600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3_600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** The time of day, with the date unless that is today. */
export function moment(when: string | number): HTMLElement {
  const date = new Date(when);
  if (Number.isNaN(date.getTime())) return tag('time', '', when);

  const isToday = date.toDateString() === new Date().toDateString();
  const shown = isToday
    ? date.toTimeString().slice(0, 8)
    : `${date.toDateString().slice(4)}, ${date.toTimeString().slice(0, 5)}`;
  return tag('time', { datetime: date.toISOString(), title: date.toString() }, shown);
}

/** Those of the facts that are known, on one line. */
export function dotted(...facts: Child[]): Child {
  return facts.filter(Boolean).map((fact, index) => [index > 0 && ' · ', fact]);
}
