import type { JournalEntry } from '../../../core/specs/journal.ts';
import { type Child, tag } from '../dom.ts';
import { dotted, moment } from '../parts/format.ts';
import { livePages } from '../parts/lists.ts';
import { empty } from '../parts/states.ts';
import { inWords } from '../parts/status.ts';
import { linkTo, pathOf, type Visit } from '../view.ts';

export function journal(visit: Visit, specId: string): HTMLElement {
  const taskLink = (id: string): Child => tag('a', { href: linkTo('specs', specId, id) }, id);
  const drawEntry = ({ timestamp, entry_type, title, content, author, task_id }: JournalEntry): Child =>
    tag(
      'div',
      'entry',
      tag('div', 'entry-head', tag('strong', 'grow', title), moment(timestamp)),
      tag('p', 'prose', content),
      tag('small', '', dotted(inWords(entry_type), author, task_id && taskLink(task_id))),
    );

  return livePages<{ entries: JournalEntry[]; next_cursor?: string }>(
    visit,
    pathOf('specs', specId, 'journal'),
    ({ entries }) =>
      entries.length > 0
        ? entries.map(drawEntry)
        : empty('file', 'The journal is empty', 'Decisions, blockers and completed tasks are noted here.'),
  );
}
