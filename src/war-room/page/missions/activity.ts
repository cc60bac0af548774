import type { MissionEvent } from '../../../core/missions/events.ts';
import type { PlannedTask } from '../../../core/missions/plan.ts';
import type { MissionState } from '../../../core/missions/state.ts';
import { clip } from '../../../platform/text.ts';
import { type Child, followingEnd, redraw, tag } from '../dom.ts';
import { figure, moment } from '../parts/format.ts';
import { inline } from '../parts/markdown.ts';
import { inWords, type Tone, toneOf } from '../parts/status.ts';
import { departmentName, departmentTitle } from './departments.ts';

interface Line {
  event: MissionEvent;
  task?: string;
  department: string;
  text: string;
  tone: Tone | 'thought';
}

const step = 200;
const floodLines = 50;
const quietMs = 30;
const longestWaitMs = 500;

function wordsFor(event: MissionEvent, tasks: PlannedTask[]): [string, Line['tone']] | undefined {
  switch (event.type) {
    case 'agent_thought':
      return [event.text, 'thought'];

    case 'task_status_change':
      return event.summary ? [event.summary, toneOf(event.status)] : undefined;
    case 'mission_status_change':
      return [[`${inWords(event.status)}.`, event.reason].join(' '), toneOf(event.status)];
    case 'approval_decision': {
      const title = tasks.find(({ id }) => id === event.task_id)?.title ?? event.task_id;
      return event.decision === 'approve' ? [`Approved: ${title}`, 'good'] : [`Rejected: ${title}`, 'bad'];
    }
    case 'check_result':
      return event.passed ? [`${event.name} passed.`, 'good'] : [`${event.name} failed.`, 'bad'];
    case 'artifact':
      return [`Saved ${event.path}.`, 'plain'];
    case 'code_diff':
      return event.rejected
        ? [`Patch rejected: ${event.rejected}`, 'bad']
        : [`Changed ${event.files.join(', ')}.`, 'plain'];
    default:
      return undefined;
  }
}

/** A use of a tool is recorded as a thought: the tool's name, then what it was used on. */
function drawText({ text, tone }: Line): Child {
  const [, tool, subject] = (tone === 'thought' && text.match(/^([a-z][a-z_]+)( .{0,120})?$/)) || [];
  return tool ? tag('span', 'muted', tag('code', '', tool), subject) : inline(clip(text, 4_000));
}

function drawLine(line: Line, previous?: Line): HTMLElement {
  const { event, department, tone } = line;
  const speaker =
    department !== previous?.department &&
    tag('div', 'entry-head', departmentName(department), moment(event.timestamp));
  return tag(
    'div',
    { class: `line ${tone}`, 'data-sequence': event.sequence },
    speaker,
    tag('p', 'prose', drawText(line)),
  );
}

/** What each department thought and did. Only the newest lines are drawn, until the reader asks for more. */
export class Activity {
  readonly filter = tag(
    'select',
    { 'aria-label': 'Department', onchange: () => this.drawAll() },
    tag('option', { value: '' }, 'Everyone'),
  );
  readonly chosen = tag('div', 'place');
  readonly element = tag('div', { class: 'activity', role: 'log', 'aria-label': 'Activity', tabindex: 0 });

  private readonly earlier = tag('button', { class: 'more', onclick: () => this.showEarlier() });
  private readonly list = tag('div');
  private readonly lines: Line[] = [];
  private matching: Line[] = [];
  private shown = step;
  private drawn = 0;
  private drawnAt = performance.now();
  private timer?: ReturnType<typeof setTimeout>;
  private task?: string;

  constructor() {
    this.element.append(this.earlier, this.list);
  }

  add(events: MissionEvent[], { tasks }: MissionState): void {
    const departments = new Map(tasks.map(({ id, department }) => [id, department]));
    for (const department of departments.values()) {
      if (![...this.filter.options].some(({ value }) => value === department))
        this.filter.append(tag('option', { value: department }, departmentTitle(department)));
    }

    for (const event of events) {
      const [text, tone = 'plain'] = wordsFor(event, tasks) ?? [];
      if (text === undefined) continue;

      const task = 'task_id' in event ? event.task_id : undefined;
      // A decision is about a task, but its department did not make it.
      const speaker = event.type === 'approval_decision' ? undefined : departments.get(task ?? '');
      const line = { event, task, department: speaker ?? 'mission', text, tone };
      this.lines.push(line);
      if (this.isWanted(line)) this.matching.push(line);
    }
    this.drawSoon();
  }

  /** A long log comes in many batches, and most of their lines would be drawn only to be dropped. */
  private drawSoon(): void {
    const isFlood = this.matching.length - this.drawn > floodLines;
    const draw = (): void => followingEnd(this.element, () => this.drawFrom(this.drawn));

    clearTimeout(this.timer);
    if (isFlood && performance.now() - this.drawnAt < longestWaitMs) this.timer = setTimeout(draw, quietMs);
    else draw();
  }

  /** Shows what `task` was told to do and its lines alone, until `widen` is asked for. */
  narrowToTask(task: PlannedTask | undefined, widen: () => void): void {
    this.task = task?.id;
    this.filter.value = '';
    this.filter.hidden = task !== undefined;

    const all = tag('button', { class: 'button small', onclick: widen }, 'Show all');
    redraw(
      this.chosen,
      task &&
        tag(
          'div',
          'narrowed',
          tag('div', 'entry-head', tag('strong', '', task.title), all),
          tag('p', 'prose muted', inline(task.description)),
        ),
    );
    this.drawAll();
  }

  private isWanted({ task, department }: Line): boolean {
    return this.filter.value ? department === this.filter.value : !this.task || task === this.task;
  }

  private drawFrom(index: number): void {
    const { matching, shown, list, earlier } = this;
    const first = Math.max(0, matching.length - shown);

    for (let next = Math.max(index, first); next < matching.length; next++) {
      list.append(drawLine(matching[next] as Line, next > first ? matching[next - 1] : undefined));
    }
    while (list.childElementCount > shown) list.firstChild?.remove();

    this.drawn = matching.length;
    this.drawnAt = performance.now();
    earlier.hidden = first === 0;
    earlier.textContent = `Show earlier (${figure(first)} more)`;
  }

  private drawAll(): void {
    this.matching = this.lines.filter((line) => this.isWanted(line));
    redraw(this.list);
    this.drawFrom(0);
    this.element.scrollTop = this.element.scrollHeight;
  }

  private showEarlier(): void {
    const fromEnd = this.element.scrollHeight - this.element.scrollTop;

    this.shown += step;
    this.drawAll();
    this.element.scrollTop = this.element.scrollHeight - fromEnd;
  }
}
