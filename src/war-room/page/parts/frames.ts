import { type Child, redraw, tag } from '../dom.ts';

export function pageHeader(title: Child, subtitle: Child, ...actions: Child[]): HTMLElement {
  return tag(
    'div',
    'page-header',
    tag('div', 'grow', tag('h1', '', title), tag('p', 'subtitle', subtitle)),
    tag('div', 'actions', actions),
  );
}

export function card(title: Child, content: Child, ...actions: Child[]): HTMLElement {
  return tag('section', 'card', tag('div', 'card-header', tag('h2', 'grow', title), actions), content);
}

export function fact(label: string, value: Child, detail?: Child): HTMLElement {
  return tag(
    'div',
    'fact',
    tag('dt', '', label),
    tag('dd', 'value', value),
    detail !== undefined && tag('dd', 'detail', detail),
  );
}

export function field(label: string, input: HTMLElement): HTMLElement {
  return tag('label', 'field', label, input);
}

/** A card that shows one of `panels`, by title. Arrow keys move between them. */
export function tabs(panels: Record<string, () => Child>): HTMLElement {
  const titles = Object.keys(panels);
  const list = tag('div', { class: 'tabs', role: 'tablist' });
  const panel = tag('div', { role: 'tabpanel' });

  const buttons = titles.map((title, index) => {
    const onkeydown = (event: Event): void => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[(event as KeyboardEvent).key];
      const next = step && buttons.at((index + step) % titles.length);
      if (!next) return;

      next.focus();
      next.click();
    };
    return tag('button', { role: 'tab', onclick: () => select(title), onkeydown }, title);
  });

  const select = (title: string): void => {
    for (const button of buttons) {
      button.ariaSelected = String(button.textContent === title);
      button.tabIndex = button.textContent === title ? 0 : -1;
    }
    panel.ariaLabel = title;
    redraw(panel, panels[title]?.());
  };

  redraw(list, buttons);
  select(titles[0] ?? '');
  return tag('section', 'card', list, panel);
}
