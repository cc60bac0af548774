import { redraw, tag } from './dom.ts';
import { jobsView } from './jobs/view.ts';
import { memoryView } from './memory/view.ts';
import type { MissionList } from './missions/list.ts';
import { missionsView } from './missions/view.ts';
import { icon } from './parts/icons.ts';
import { oneAtATime } from './parts/lists.ts';
import { empty } from './parts/states.ts';
import { specsView } from './specs/view.ts';
import { themeSwitch } from './theme.ts';
import { linkTo, type Visit } from './view.ts';

const sections = [
  { name: 'missions', title: 'Missions', toolset: 'missions', view: missionsView },
  { name: 'specs', title: 'Specs', toolset: 'specs', view: specsView },
  { name: 'jobs', title: 'Jobs', toolset: 'workflow', view: jobsView },
  { name: 'memory', title: 'Memory', toolset: 'memory', view: memoryView },
] as const;

function segmentsOf(hash: string): string[] {
  try {
    return hash.split('/').slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {
    return [hash];
  }
}

/** The navigation, and the view that the address names. */
export class Shell {
  readonly element: HTMLElement;

  private readonly main = tag('main', { tabindex: -1 });
  private readonly links = tag('nav', { 'aria-label': 'Sections' });
  private readonly served: (typeof sections)[number][];
  private current?: (typeof sections)[number];
  private readonly nextVisit: () => Visit;
  private waiting = 0;

  constructor(private readonly visit: Visit) {
    const { api, project, signal } = visit;
    this.served = sections.filter(({ toolset }) => project.toolsets.includes(toolset));
    this.nextVisit = oneAtATime(visit);
    this.element = tag('div', 'shell', this.sidebar(), this.main);

    addEventListener('hashchange', () => this.navigate(), { signal });
    addEventListener('keydown', (event) => this.shortcut(event), { signal });
    this.show();

    if (!project.toolsets.includes('missions')) return;
    const received = ({ missions }: MissionList): void => {
      this.waiting = missions.filter(({ status }) => status === 'awaiting_approval').length;
      this.drawLinks();
    };
    void api.poll('missions', { signal, received, refused: () => received({ missions: [] }) });
  }

  private sidebar(): HTMLElement {
    const { name, root, read_only } = this.visit.project;

    return tag(
      'header',
      'sidebar',
      tag('button', { class: 'button skip', onclick: () => this.main.focus() }, 'Skip to the content'),
      tag(
        'a',
        { class: 'brand', href: '#/', title: root },
        tag('img', { src: '/icon.svg', alt: 'Foundry', width: 30, height: 30 }),
        tag('span', 'label', tag('strong', '', 'War Room'), tag('small', 'clipped', name)),
      ),
      this.links,
      tag(
        'div',
        'sidebar-end',
        read_only && tag('p', 'nav-item', icon('lock'), tag('span', 'label', 'Read-only')),
        themeSwitch(),
      ),
    );
  }

  private drawLinks(): void {
    const { waiting, current, visit } = this;
    const count = waiting > 0 && tag('span', { class: 'count', title: 'Waiting for your approval' }, waiting);

    const links = this.served.map(({ name, title }, index) =>
      tag(
        'a',
        {
          class: 'nav-item',
          href: linkTo(name),
          'data-key': name,
          'aria-current': name === current?.name ? 'page' : undefined,
          'aria-keyshortcuts': index + 1,
        },
        icon(name),
        tag('span', 'label', title),
        name === 'missions' && count,
      ),
    );
    redraw(this.links, links);
    document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${current?.title ?? 'War Room'} · ${visit.project.name}`;
  }

  private show(): void {
    const [name = this.served[0]?.name, ...parts] = segmentsOf(location.hash);
    this.current = this.served.find((section) => section.name === name);

    const visit = this.nextVisit();
    const missing = (): HTMLElement =>
      empty('alert', 'There is no such page', 'The address is wrong, or its toolset is not being served.');
    redraw(this.main, this.current?.view(visit, parts) ?? missing());
    this.drawLinks();
  }

  private navigate(): void {
    this.show();
    this.main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  private shortcut(event: KeyboardEvent): void {
    const isTyping = event.target instanceof Element && event.target.matches('input, textarea, select');
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;

    const row = event.target instanceof Element ? event.target.closest('.row') : null;
    const neighbour = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling }[event.key];
    if (neighbour instanceof HTMLElement) {
      event.preventDefault();
      neighbour.focus();
    }

    const section = this.served[Number(event.key) - 1];
    const search = event.key === '/' && this.main.querySelector<HTMLElement>('[type=search]');
    if (section) location.hash = linkTo(section.name);
    if (!search) return;

    event.preventDefault();
    search.focus();
  }
}
