import { describeTests } from '../../../core/diagnostics/describe.ts';
import { type EventOf, isFinal, type MissionEvent, type RepairStage } from '../../../core/missions/events.ts';
import type { MissionState } from '../../../core/missions/state.ts';
import { type Child, redraw, tag } from '../dom.ts';
import { dotted } from '../parts/format.ts';
import { type IconName, icon } from '../parts/icons.ts';
import { LongList } from '../parts/lists.ts';
import { awaited, empty } from '../parts/states.ts';
import type { Tone } from '../parts/status.ts';
import type { Visit } from '../view.ts';
import { diffView } from './changes.ts';
import { fileContent } from './files.ts';

type Beat = EventOf<'check_result' | 'repair_stage' | 'browser_frame' | 'code_diff'>;

const stages: Record<RepairStage, [title: string, Tone, IconName]> = {
  bug_detected: ['Bug detected', 'bad', 'alert'],
  patching: ['Patching', 'busy', 'patch'],
  patch_rejected: ['Patch rejected', 'bad', 'stopped'],
  verified: ['Verified', 'good', 'shield'],
  gave_up: ['Gave up', 'bad', 'failed'],
};

function beat(tone: Tone, picture: IconName, title: Child, ...content: Child[]): HTMLElement {
  return tag(
    'div',
    'beat',
    tag('span', `mark ${tone}`, icon(picture)),
    tag('div', 'grow', tag('div', 'beat-title', title), content),
  );
}

function drawCheck({ name, kind, passed, summary, tests }: EventOf<'check_result'>): HTMLElement {
  const outcome = tests ? describeTests(tests) : passed && summary;
  const title = [
    tag('code', '', name),
    tag('strong', '', passed ? 'passed' : 'failed'),
    tag('small', '', dotted(outcome, kind === 'static_page' && 'static check, with no browser')),
  ];

  return passed
    ? beat('good', 'done', title)
    : beat('bad', 'failed', title, tag('pre', { class: 'output bad', tabindex: 0 }, summary));
}

function steps(reached: RepairStage[]): Child {
  const last = reached.at(-1);
  const ending = last === 'gave_up' ? last : 'verified';
  const shown: RepairStage[] = reached.includes('bug_detected')
    ? ['bug_detected', 'patching', ending]
    : [ending];

  return (
    last &&
    tag(
      'ol',
      'steps',
      shown.map((stage) => {
        const [title, tone, picture] = stages[stage];
        const isReached = stage === ending ? stage === last : reached.includes(stage);
        return tag(
          'li',
          { 'aria-current': stage === last ? 'step' : undefined },
          tag('span', `badge ${isReached ? tone : 'plain'}`, icon(picture), title),
        );
      }),
    )
  );
}

/** What QA found and did about it, from the failing check to the passing one. */
export class Story {
  readonly element: HTMLElement;

  private readonly top = tag('div');
  private readonly beats: HTMLElement[] = [];
  private readonly list = new LongList<HTMLElement>('beats', 50, (drawn) => drawn);
  private readonly reached: RepairStage[] = [];
  /** By task: its repair in hand, where the patch is shown once it is known. */
  private readonly repairs = new Map<string, HTMLElement>();

  constructor(
    private readonly visit: Visit,
    private readonly path: string,
  ) {
    this.element = tag('div', '', this.top, this.list.element);
  }

  add(events: MissionEvent[], { status }: MissionState): void {
    const known = this.beats.length;
    for (const event of events) this.take(event as Beat);

    if (this.beats.length === 0) {
      const title = isFinal(status) ? 'No checks were run' : 'Nothing has been checked yet';
      const advice = "QA runs the workspace's own recipes once there is code, and repairs what fails.";
      redraw(this.top, empty('shield', title, advice));
    } else if (this.beats.length > known) {
      redraw(this.top, steps(this.reached));
      this.list.show(this.beats);
    }
  }

  private take(event: Beat): void {
    switch (event.type) {
      case 'check_result':
        this.beats.push(drawCheck(event));
        break;
      case 'browser_frame': {
        const picture = awaited(fileContent(this.visit, this.path, 'artifacts', event.path));
        this.beats.push(beat('plain', 'file', ['Screenshot of', tag('code', '', event.url)], picture));
        break;
      }
      case 'code_diff':
        this.repairs.get(event.task_id)?.append(diffView(event.diff));
        break;
      case 'repair_stage':
        this.takeStage(event);
        break;
    }
  }

  private takeStage({ task_id, stage, round, text }: EventOf<'repair_stage'>): void {
    // A stage that a later version adds is passed over.
    if (!(stage in stages)) return;

    this.reached.push(stage);
    // The failing check has said it all.
    if (stage === 'bug_detected') return;

    const [title, tone, picture] = stages[stage];
    if (stage !== 'patching') {
      this.beats.push(beat(tone, picture, tag('strong', 'prose', text || title)));
      return;
    }

    const patch = tag('div', 'place');
    this.repairs.set(task_id, patch);

    const heading = [tag('strong', '', title), tag('small', '', `round ${round}`)];
    this.beats.push(beat(tone, picture, heading, tag('p', 'prose', text), patch));
  }
}
