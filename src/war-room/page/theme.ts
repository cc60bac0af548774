import { redraw, tag } from './dom.ts';
import { icon } from './parts/icons.ts';

const themes = ['system', 'light', 'dark'] as const;

function chosenTheme(): (typeof themes)[number] {
  return themes.find((theme) => theme === localStorage.getItem('theme')) ?? 'system';
}

export function applyTheme(): void {
  document.documentElement.dataset.theme = chosenTheme();
}

export function themeSwitch(): HTMLElement {
  const button = tag('button', 'nav-item');
  const draw = (): void =>
    redraw(button, icon(chosenTheme()), tag('span', 'label', `Theme: ${chosenTheme()}`));

  button.addEventListener('click', () => {
    localStorage.setItem('theme', themes[themes.indexOf(chosenTheme()) + 1] ?? 'system');
    applyTheme();
    draw();
  });
  draw();
  return button;
}
