import type { MissionEvent } from '../../../core/missions/events.ts';
import { fold, type MissionState } from '../../../core/missions/state.ts';
import { type Child, redraw, tag } from '../dom.ts';
import { card, tabs } from '../parts/frames.ts';
import { centreOn, type GraphNode, graph } from '../parts/graph.ts';
import { live } from '../parts/lists.ts';
import { markdown } from '../parts/markdown.ts';
import { empty, failure, loading, notice } from '../parts/states.ts';
import { statusIcon, toneOf } from '../parts/status.ts';
import { pathOf, type Visit } from '../view.ts';
import { Activity } from './activity.ts';
import { Changes } from './changes.ts';
import { departmentName } from './departments.ts';
import { Files } from './files.ts';
import { Gates } from './gates.ts';
import { missionFacts, missionHeader } from './overview.ts';
import { warningsAtStart } from './start.ts';
import { Story } from './story.ts';

function specification({ charter, spec }: MissionState): Child {
  return [
    tag('p', 'prose muted', tag('strong', '', 'Goal: '), charter.goal),
    spec ? markdown(spec) : empty('file', 'No SPEC.md yet', 'The chief of staff writes it first.'),
  ];
}

/** One mission, drawn from its events with the fold that the server uses. */
export class MissionScreen {
  readonly element = tag('div', 'stack', loading());

  private readonly path: string;
  private readonly header = tag('div', 'place');
  private readonly problems = tag('div', 'place');
  private readonly facts = tag('dl', 'facts');
  private readonly canvas = tag('div', 'canvas');
  private readonly spec = tag('div', 'padded stack');
  private readonly activity = new Activity();
  private readonly changes = new Changes();
  private readonly gates: Gates;
  private readonly story: Story;
  private readonly files: Files;
  private state?: MissionState;
  private selected?: string;

  constructor(
    private readonly visit: Visit,
    id: string,
  ) {
    this.path = pathOf('missions', id);
    this.gates = new Gates(visit, this.path);
    this.story = new Story(visit, this.path);
    this.files = new Files(visit, this.path);

    void visit.api.follow<MissionEvent>(`${this.path}/events`, ({ sequence }) => sequence, {
      signal: visit.signal,
      received: (events) => this.receive(events),
      refused: (error) => redraw(this.state ? this.problems : this.element, failure(error)),
    });
  }

  private receive(events: MissionEvent[]): void {
    const isFirst = !this.state;
    const state = events.reduce(fold, this.state);
    if (!state) return;

    this.state = state;
    if (isFirst) this.assemble();

    // A part is drawn again only when it has changed, so that a click or a selection in it is not lost.
    const has = (...types: MissionEvent['type'][]): boolean =>
      isFirst || events.some(({ type }) => types.includes(type));
    const hasTasks = has('task_status_change', 'tasks_planned');

    if (hasTasks) this.drawGraph(state);
    if (hasTasks || has('sandbox_measured', 'cost_reserved', 'cost_settled', 'repair_stage'))
      redraw(this.facts, missionFacts(state));
    if (has('mission_status_change')) {
      redraw(this.header, missionHeader(this.visit, this.path, state, this.problems));
      centreOn(this.canvas, '.node:is(.busy, .warn, .bad)');
    }
    if (has('spec_written')) redraw(this.spec, specification(state));
    if (has('artifact', 'code_diff', 'task_status_change')) this.files.refresh();

    this.gates.show(state);
    this.story.add(events, state);
    this.changes.add(events);
    this.activity.add(events, state);
  }

  private assemble(): void {
    const panels = tabs({
      'QA story': () => this.story.element,
      Changes: () => this.changes.element,
      Specification: () => this.spec,
      Files: () => this.files.open(),
    });

    redraw(
      this.element,
      this.header,
      this.problems,
      warningsAtStart().map((warning) => notice('warn', warning)),
      // Asking for the status is also what resumes a mission whose coordinator died.
      live<{ workspace?: string }>(
        this.visit,
        this.path,
        ({ workspace }) => this.files.locate(workspace),
        tag('div', 'place'),
      ),
      this.facts,
      tag('section', { class: 'card', 'aria-label': 'Tasks' }, this.canvas),
      tag(
        'div',
        'with-aside',
        tag('div', 'stack', this.gates.element, panels),
        card('Activity', [this.activity.chosen, this.activity.element], this.activity.filter),
      ),
    );
  }

  private drawGraph(state: MissionState): void {
    const choose = (id: string): void => {
      this.selected = id === this.selected ? undefined : id;
      this.activity.narrowToTask(
        state.tasks.find((task) => task.id === this.selected),
        () => choose(id),
      );
      this.drawGraph(this.state ?? state);
    };

    const nodes = state.tasks.map(
      ({ id, department, title, status, dependencies }): GraphNode => ({
        id,
        after: dependencies,
        caption: [statusIcon(status), departmentName(department)],
        title,
        tone: toneOf(status),
        isSelected: id === this.selected,
        choose: () => choose(id),
      }),
    );
    redraw(this.canvas, graph(nodes));
  }
}
