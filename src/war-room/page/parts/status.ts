import { measured, tag } from '../dom.ts';
import { type IconName, icon } from './icons.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain';

/** Of missions, tasks, jobs and specs. Each has a shape as well as a colour. */
const looks: Record<string, [Tone, IconName]> = {
  completed: ['good', 'done'],
  passed: ['good', 'done'],
  failed: ['bad', 'failed'],
  timeout: ['bad', 'failed'],
  blocked: ['bad', 'stopped'],
  running: ['busy', 'running'],
  in_progress: ['busy', 'running'],
  active: ['busy', 'ready'],
  ready: ['warn', 'ready'],
  awaiting_approval: ['warn', 'waiting'],
  waived: ['warn', 'alert'],
  interrupted: ['warn', 'stopped'],
  answered: ['plain', 'done'],
  cancelled: ['plain', 'stopped'],
};

export function toneOf(status: string): Tone {
  return looks[status]?.[0] ?? 'plain';
}

/** An identifier as a label: `in_progress` is "In progress". */
export function inWords(name: string): string {
  return name.replaceAll('_', ' ').replace(/^./, (letter) => letter.toUpperCase());
}

export function statusIcon(status: string): HTMLElement {
  const label = inWords(status);
  return tag(
    'span',
    { class: `mark ${toneOf(status)}`, role: 'img', 'aria-label': label, title: label },
    icon(looks[status]?.[1] ?? 'pending'),
  );
}

export function badge(status: string): HTMLElement {
  return tag('span', `badge ${toneOf(status)}`, icon(looks[status]?.[1] ?? 'pending'), inWords(status));
}

/** A bar of `whole`, filled by each part in turn. The figures always stand beside it. */
export function meter(whole: number, ...parts: [number, Tone][]): HTMLElement {
  const fills = parts.map(([amount, tone]) => measured(tag('span', tone), { share: amount / (whole || 1) }));
  return tag('span', { class: 'meter', 'aria-hidden': true }, fills);
}
