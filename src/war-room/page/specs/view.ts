import type { Infer } from '../../../platform/schema.ts';
import type { specRow } from '../../../tools/specs/summary.ts';
import { type Child, tag } from '../dom.ts';
import { figure } from '../parts/format.ts';
import { pageHeader } from '../parts/frames.ts';
import { livePages } from '../parts/lists.ts';
import { empty } from '../parts/states.ts';
import { badge, meter } from '../parts/status.ts';
import { linkTo, type View } from '../view.ts';
import { SpecScreen } from './screen.ts';

function drawSpecs({ specs }: { specs: Infer<typeof specRow>[]; next_cursor?: string }): Child {
  if (specs.length === 0) {
    return empty(
      'specs',
      'No specs yet',
      'Ask your agent to plan a feature, or run ',
      tag('code', '', 'foundry-mcp spec create'),
      '. Its tasks show here as they are claimed and proven.',
    );
  }

  return specs.map(({ spec_id, status, title, completed_tasks = 0, total_tasks = 0, error }) =>
    tag(
      'a',
      { class: 'row', href: linkTo('specs', spec_id), 'data-key': spec_id },
      tag(
        'span',
        'grow',
        tag('span', 'name clipped', title ?? spec_id),
        tag('small', error ? 'problem' : 'clipped', error ?? spec_id),
      ),
      !error &&
        tag(
          'span',
          'progress',
          tag('small', '', `${figure(completed_tasks)} of ${figure(total_tasks)}`),
          meter(total_tasks, [completed_tasks, 'good']),
        ),
      tag('span', 'row-end', badge(status)),
    ),
  );
}

export const specsView: View = (visit, [id, task]) => {
  if (id) return new SpecScreen(visit, id, task).element;

  return [
    pageHeader('Specs', "Plans that outlive an agent's context, and how far each has come."),
    tag('section', 'card', livePages(visit, 'specs', drawSpecs)),
  ];
};
