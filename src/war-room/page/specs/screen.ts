import type { SpecView } from '../../routes/specs.ts';
import { type Child, redraw, tag } from '../dom.ts';
import { figure } from '../parts/format.ts';
import { fact, pageHeader, tabs } from '../parts/frames.ts';
import { oneAtATime } from '../parts/lists.ts';
import { failure, loading } from '../parts/states.ts';
import { badge, meter } from '../parts/status.ts';
import { linkTo, pathOf, remember, type Visit } from '../view.ts';
import { journal } from './journal.ts';
import { PlanGraph } from './plan-graph.ts';
import { taskDetail } from './task.ts';
import { claimsCard, TaskList } from './task-list.ts';

function overview({ spec_id, title, folder, mission, progress, nodes }: SpecView): Child {
  const { completed_tasks, total_tasks, percentage } = progress;
  const count = (...statuses: string[]): string =>
    figure(nodes.filter(({ status }) => statuses.includes(status)).length);

  return [
    pageHeader(
      [title, badge(folder)],
      [
        tag('a', { href: linkTo('specs'), 'data-key': 'back' }, 'Specs'),
        ` / ${spec_id}`,
        mission && ` · ${mission}`,
      ],
    ),
    tag(
      'dl',
      'facts',
      fact(
        'Progress',
        [`${percentage}%`, tag('small', '', `${figure(completed_tasks)} of ${figure(total_tasks)} tasks`)],
        meter(total_tasks, [completed_tasks, 'good']),
      ),
      fact('In progress', figure(nodes.filter(({ claim }) => claim).length), 'Held by an agent'),
      fact('Ready', count('ready'), 'Nothing in the way'),
      fact('Stuck', count('blocked', 'failed'), 'Blocked or failed'),
    ),
  ];
}

/** One spec: its graph, its tasks and journal, and the chosen task. */
export class SpecScreen {
  readonly element = tag('div', 'stack', loading());

  private readonly header = tag('div', 'stack');
  private readonly claims = tag('div', 'place');
  private readonly detail = tag('div', 'place');
  private readonly graph = new PlanGraph((id) => this.select(id));
  private readonly tasks = new TaskList((id) => this.selectFromList(id));
  private readonly nextVisit: () => Visit;
  private spec?: SpecView;

  constructor(
    private readonly visit: Visit,
    private readonly id: string,
    private selected?: string,
  ) {
    this.nextVisit = oneAtATime(visit);

    void visit.api.poll<SpecView>(pathOf('specs', id), {
      signal: visit.signal,
      received: (spec) => this.receive(spec),
      refused: (error) => redraw(this.spec ? this.header : this.element, failure(error)),
    });
  }

  private receive(spec: SpecView): void {
    const isFirst = !this.spec;
    this.spec = spec;

    redraw(this.header, overview(spec));
    redraw(
      this.claims,
      claimsCard(spec.nodes, (id) => this.select(id)),
    );
    this.graph.show(spec.nodes);
    this.tasks.show(spec.nodes, this.selected);
    if (!isFirst) return;

    const entries = journal(this.visit, this.id);
    const lists = tabs({ Tasks: () => this.tasks.element, Journal: () => entries });
    const aside = tag('div', 'stack pinned', this.detail, this.claims);
    redraw(this.element, this.header, tag('div', 'with-aside plan', this.graph.element, aside, lists));
    if (this.selected) this.select(this.selected);
    else this.graph.showOpenWork();
  }

  /** In a narrow window the task opens above the list, where it would not be seen. */
  private selectFromList(id: string): void {
    this.select(id);

    const aside = this.detail.parentElement;
    if (aside && getComputedStyle(aside).position === 'static') aside.scrollIntoView();
  }

  private select(id: string): void {
    this.selected = id;
    remember('specs', this.id, id);

    this.graph.reveal(id);
    this.tasks.show(this.spec?.nodes ?? [], id);

    const visit = this.nextVisit();
    const isRoot = this.spec?.nodes.some((node) => node.id === id && node.type === 'spec');
    redraw(this.detail, !isRoot && taskDetail(visit, this.id, id));
  }
}
