import type { Infer } from '../../../platform/schema.ts';
import type { missionSummary } from '../../../tools/missions/report.ts';
import { type Child, tag } from '../dom.ts';
import { dollars, moment } from '../parts/format.ts';
import { pageHeader } from '../parts/frames.ts';
import { icon } from '../parts/icons.ts';
import { livePages, rowText } from '../parts/lists.ts';
import { actionButton, empty } from '../parts/states.ts';
import { badge } from '../parts/status.ts';
import { linkTo, type Visit } from '../view.ts';
import { startAndOpen } from './start.ts';

export interface MissionList {
  missions: Infer<typeof missionSummary>[];
  next_cursor?: string;
}

function drawMissions({ missions }: MissionList): Child {
  if (missions.length === 0) {
    const advice =
      'The demo needs no key and costs nothing. It plans, asks for your approval, meets a failing test and repairs it.';
    return empty('missions', 'No missions yet', advice);
  }

  return missions.map(({ mission_id, title, status, total_cost_usd, created_at }) =>
    tag(
      'a',
      { class: 'row', href: linkTo('missions', mission_id), 'data-key': mission_id },
      rowText(title, mission_id, moment(created_at), dollars(total_cost_usd)),
      badge(status),
    ),
  );
}

export function missionList(visit: Visit): Child {
  const problems = tag('div', 'place');
  const actions = !visit.project.read_only && [
    actionButton('', [icon('play'), 'Run the demo'], problems, () => startAndOpen(visit, 'missions/demo')),
    tag('a', { class: 'button primary', href: linkTo('missions', 'new') }, icon('plus'), 'New mission'),
  ];

  return [
    pageHeader(
      'Missions',
      'From a goal to a verified branch, under a budget, with you at the gate.',
      actions,
    ),
    problems,
    tag('section', 'card', livePages(visit, 'missions', drawMissions)),
  ];
}
