import type { LogOutput } from '../../../core/jobs/log-follower.ts';
import type { LogMatch } from '../../../core/jobs/log-reader.ts';
import { escapeRegExp } from '../../../platform/text.ts';
import { withQuery } from '../api.ts';
import { type Child, followingEnd, redraw, tag } from '../dom.ts';
import { figure } from '../parts/format.ts';
import { card } from '../parts/frames.ts';
import { livePages, oneAtATime } from '../parts/lists.ts';
import { empty } from '../parts/states.ts';
import type { Visit } from '../view.ts';

const mostCharacters = 400_000;

function liveLog({ api, signal }: Visit, path: string): HTMLElement {
  const lines = tag('span');
  const unfinished = tag('span');
  const log = tag('pre', { class: 'log', tabindex: 0, 'aria-label': 'Log' }, lines, unfinished);
  let characters = 0;

  const append = (text: string, kind = ''): void => {
    lines.append(tag('span', kind, text));
    characters += text.length;

    while (characters > mostCharacters && lines.firstChild) {
      characters -= lines.firstChild.textContent?.length ?? 0;
      lines.firstChild.remove();
    }
  };

  const add = (output: LogOutput): void => {
    if (output.skipped > 0)
      append(`… ${figure(output.skipped)} bytes are not shown; search finds them too\n`, 'skipped');
    if (output.text) append(output.text);
    redraw(unfinished, output.unfinished);
  };

  void api.follow<LogOutput>(`${path}/events`, ({ offset }) => offset, {
    signal,
    received: (outputs) => followingEnd(log, () => outputs.forEach(add)),
    refused: ({ message }) => append(message, 'skipped'),
  });
  return log;
}

function drawMatches({ matches }: { matches: LogMatch[]; next_cursor?: string }): Child {
  if (matches.length === 0) return empty('search', 'No line matches');
  return tag(
    'pre',
    { class: 'log', tabindex: 0, 'data-key': 'matches' },
    matches.map(({ text }) => `${text}\n`),
  );
}

export function jobLog(visit: Visit, path: string): HTMLElement {
  const log = liveLog(visit, path);
  const matches = tag('div');
  const search = tag('input', {
    type: 'search',
    maxlength: 500,
    placeholder: 'Search the whole log',
    'aria-label': 'Search the whole log',
  });
  const nextVisit = oneAtATime(visit);

  const find = (): void => {
    const searching = nextVisit();
    const pattern = escapeRegExp(search.value);
    log.hidden = pattern !== '';
    log.scrollTop = log.scrollHeight;
    redraw(matches, pattern && livePages(searching, withQuery(`${path}/log`, { pattern }), drawMatches));
  };
  search.addEventListener('input', find);

  return card('Log', [log, matches], search);
}
