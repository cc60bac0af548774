import type { EventOf, MissionEvent } from '../../../core/missions/events.ts';
import { counted } from '../../../platform/text.ts';
import { type Child, redraw, tag } from '../dom.ts';
import { dotted } from '../parts/format.ts';
import { LongList } from '../parts/lists.ts';
import { empty, notice } from '../parts/states.ts';

type DiffLine = [kind: string, text: string];

const kinds: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk', '\\': 'hunk' };

/** Only outside a hunk is `---` a header: inside, it is a removed line that began with two dashes. */
function linesOf(diff: string): DiffLine[] {
  let isHeader = false;

  return diff
    .trimEnd()
    .split('\n')
    .flatMap((line): DiffLine[] => {
      if (line.startsWith('diff ')) {
        isHeader = true;
        return [['file', line.replace(/^diff --git a\/(.*) b\/\1$/, '$1')]];
      }

      if (line.startsWith('@@')) isHeader = false;
      if (isHeader) return /^(index|---|\+\+\+) /.test(line) ? [] : [['hunk', line]];
      return [[kinds[line[0] ?? ''] ?? '', line]];
    });
}

export function diffView(diff: string): HTMLElement {
  return new LongList<DiffLine>('diff', 400, ([kind, text]) => tag('div', kind, text || ' ')).show(
    linesOf(diff),
  );
}

function drawChange(
  { message, files, diff, commit, rejected }: EventOf<'code_diff'>,
  isOpen: boolean,
): HTMLElement {
  const body = tag('div', 'stack');
  const facts = dotted(rejected && 'rejected', counted(files.length, 'file'), commit?.slice(0, 8));
  const content = (): Child => [
    rejected && notice('bad', 'This patch was thrown away.', rejected),
    diffView(diff),
  ];

  return tag(
    'details',
    { class: 'change', open: isOpen, ontoggle: () => redraw(body, content()) },
    tag('summary', '', tag('span', 'name', message), tag('small', rejected ? 'problem' : '', facts)),
    body,
  );
}

/** Every patch, kept or rejected. A diff is drawn when it is opened. */
export class Changes {
  readonly element = tag(
    'div',
    '',
    empty('patch', 'No changes yet', 'Each patch shows here as it is committed.'),
  );

  private readonly changes: HTMLElement[] = [];
  private readonly list = new LongList<HTMLElement>('', 50, (drawn) => drawn);

  add(events: MissionEvent[]): void {
    const diffs = events.filter((event) => event.type === 'code_diff');
    for (const diff of diffs) this.changes.push(drawChange(diff, this.changes.length < 4));

    if (diffs.length > 0) redraw(this.element, this.list.show(this.changes));
  }
}
