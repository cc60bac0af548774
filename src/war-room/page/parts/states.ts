import { ApiError } from '../api.ts';
import { type Child, redraw, tag } from '../dom.ts';
import { type IconName, icon } from './icons.ts';
import type { Tone } from './status.ts';

export function empty(picture: IconName, title: string, ...advice: Child[]): HTMLElement {
  return tag('div', 'empty', icon(picture), tag('h3', '', title), tag('p', 'muted', advice));
}

export function loading(): HTMLElement {
  return tag('div', { class: 'empty loading', role: 'status', 'aria-label': 'Loading' }, icon('running'));
}

export function notice(tone: Tone, title: Child, detail?: Child): HTMLElement {
  return tag(
    'div',
    { class: `notice ${tone}`, role: tone === 'bad' ? 'alert' : 'status' },
    icon('alert'),
    tag('div', '', tag('strong', '', title), detail !== undefined && tag('p', '', detail)),
  );
}

export function failure(error: unknown): HTMLElement {
  return error instanceof ApiError
    ? notice('bad', error.message, error.remediation)
    : notice('bad', String(error));
}

/** A place that shows `content` once it has come, or why it did not. */
export function awaited(content: Promise<Child>): HTMLElement {
  const place = tag('div', 'place', loading());
  void content.catch(failure).then((child) => redraw(place, child));
  return place;
}

/** Runs what a button does. It cannot be pressed twice meanwhile, and a failure shows in `problems`. */
export async function attempt(
  button: HTMLButtonElement,
  problems: Element,
  work: () => Promise<unknown>,
): Promise<void> {
  // A button that is `disabled` would lose the keyboard's focus.
  if (button.ariaDisabled) return;
  button.ariaDisabled = 'true';
  redraw(problems);

  await work().catch((error) => redraw(problems, failure(error)));
  button.ariaDisabled = null;
}

export function actionButton(
  kind: string,
  label: Child,
  problems: Element,
  work: () => Promise<unknown>,
): HTMLButtonElement {
  const button = tag('button', { class: `button ${kind}`, type: 'button' }, label);
  // The second half of a double click would land on whatever took this button's place, such as the next Approve.
  button.addEventListener('click', ({ detail }) => detail < 2 && attempt(button, problems, work));
  return button;
}
