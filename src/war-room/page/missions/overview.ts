import { isFinal } from '../../../core/missions/events.ts';
import type { MissionState } from '../../../core/missions/state.ts';
import { clip, counted } from '../../../platform/text.ts';
import { type Child, tag } from '../dom.ts';
import { dollars, dotted } from '../parts/format.ts';
import { fact, pageHeader } from '../parts/frames.ts';
import { inline } from '../parts/markdown.ts';
import { actionButton, notice } from '../parts/states.ts';
import { badge, inWords, meter } from '../parts/status.ts';
import { linkTo, type Visit } from '../view.ts';

export function missionHeader(
  { api, project }: Visit,
  path: string,
  state: MissionState,
  problems: Element,
): Child {
  const { id, charter, status, reason } = state;
  const cancel = async (): Promise<unknown> =>
    confirm(`Cancel ${id}? It cannot be resumed.`) && api.post(`${path}/cancel`);

  return [
    pageHeader(
      [charter.title, badge(status)],
      [
        tag('a', { href: linkTo('missions'), 'data-key': 'back' }, 'Missions'),
        ` / ${id}`,
        charter.goal !== charter.title && [' · ', inline(clip(charter.goal, 200))],
      ],
      !isFinal(status) && !project.read_only && actionButton('danger', 'Cancel mission', problems, cancel),
    ),
    status !== 'completed' && reason && notice(status === 'failed' ? 'bad' : 'plain', reason),
  ];
}

function cost({ ledger, charter }: MissionState): Child {
  const { spent, reserved, unmeteredCalls } = ledger;
  const notes = [
    charter.is_demo ? 'Answers and sources are fixtures' : charter.providers.join(', '),
    reserved > 0 && `${dollars(reserved / 1e9)} reserved`,
    unmeteredCalls > 0 && counted(unmeteredCalls, 'unmetered call'),
  ];

  return fact(
    'Cost',
    [dollars(spent / 1e9), tag('small', '', `of ${dollars(charter.ceiling / 1e9)}`)],
    [
      meter(charter.ceiling, [spent, spent > charter.ceiling * 0.8 ? 'bad' : 'busy'], [reserved, 'warn']),
      dotted(...notes),
    ],
  );
}

function sandbox({ sandbox }: MissionState): Child {
  if (!sandbox) return fact('Sandbox', 'Not measured yet', 'It is measured before any code runs.');

  const mode = sandbox.mode === 'none' ? tag('span', 'problem', 'No isolation') : inWords(sandbox.mode);
  return fact('Sandbox', mode, tag('span', { class: 'clamped', title: sandbox.detail }, sandbox.detail));
}

export function missionFacts(state: MissionState): Child {
  const { tasks, repairRounds, charter } = state;
  const completed = tasks.filter(({ status }) => status === 'completed').length;
  const repairs = repairRounds > 0 && tag('small', '', counted(repairRounds, 'repair round'));
  const origin = charter.base ? `Branch, from ${charter.base.slice(0, 8)}` : 'Branch, in a new repository';

  return [
    fact('Tasks', [`${completed} of ${tasks.length}`, repairs], meter(tasks.length, [completed, 'good'])),
    cost(state),
    sandbox(state),
    fact(origin, tag('span', 'branch mono', charter.branch)),
  ];
}
