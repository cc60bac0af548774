import { type Child, tag } from '../dom.ts';

/* What is not drawn stays as it was written, HTML, links and images included: whoever approves sees it all. */

const listItem = /^(\s*)([-*+]|\d+[.)])\s+(.*)/;
const fence = /^\s*(`{3,}|~{3,})/;
const heading = /^(#{1,6})\s+(.*)/;

function inline(text: string): Child {
  return text
    .split(/(`[^`]+`|\*\*[^*]+\*\*|(?<![\w*])\*[^*\s][^*]*(?<!\s)\*(?![\w*]))/)
    .map((part, index) => {
      if (index % 2 === 0) return part;
      if (part.startsWith('`')) return tag('code', '', part.slice(1, -1));
      return part.startsWith('**')
        ? tag('strong', '', inline(part.slice(2, -2)))
        : tag('em', '', part.slice(1, -1));
    });
}

function table(lines: string[]): Child {
  const rows = lines
    .filter((line, index) => index !== 1 || !/^[\s|:-]+$/.test(line))
    .map((line, index) => {
      const cells = line
        .trim()
        .replace(/^\||\|$/g, '')
        .split(/(?<!\\)\|/);
      return tag(
        'tr',
        '',
        cells.map((cell) => tag(index === 0 ? 'th' : 'td', '', inline(cell.trim().replaceAll('\\|', '|')))),
      );
    });
  return tag('table', '', rows);
}

function list(lines: string[]): Child {
  const open: { indent: number; element: HTMLElement }[] = [];

  for (const line of lines) {
    const [, indent = '', marker, text = ''] = line.match(listItem) ?? [];
    if (!marker) {
      open.at(-1)?.element.lastElementChild?.append(tag('span', '', ' ', inline(line.trim())));
      continue;
    }

    while (open.length > 1 && indent.length < (open.at(-1)?.indent ?? 0)) open.pop();
    if (indent.length > (open.at(-1)?.indent ?? -1)) {
      const element = /\d/.test(marker) ? tag('ol', { start: Number.parseInt(marker, 10) }) : tag('ul');
      open.at(-1)?.element.lastElementChild?.append(element);
      open.push({ indent: indent.length, element });
    }
    open
      .at(-1)
      ?.element.append(tag('li', '', inline(text.replace(/^\[ \] /, '☐ ').replace(/^\[x\] /i, '☑ '))));
  }
  return open[0]?.element;
}

function isProse(line: string): boolean {
  return line.trim() !== '' && ![listItem, fence, heading, /^\s*[|>]/].some((start) => start.test(line));
}

/** The block that starts at `start`, and the line after it. */
function blockAt(lines: string[], start: number): [Child, number] {
  const first = lines[start] ?? '';
  const takeWhile = (
    belongs: (line: string) => boolean,
    draw: (taken: string[]) => Child,
  ): [Child, number] => {
    let end = start + 1;
    while (end < lines.length && belongs(lines[end] ?? '')) end++;
    return [draw(lines.slice(start, end)), end];
  };

  const [, opening] = first.match(fence) ?? [];
  if (opening) {
    const info = first.trim().slice(opening.length);
    const [code, end] = takeWhile(
      (line) => !(line.trim().startsWith(opening) && /^[\s`~]+$/.test(line)),
      (taken) => tag('pre', 'output', info && tag('small', '', info, '\n'), taken.slice(1).join('\n')),
    );
    return [code, end + 1];
  }

  const [, hashes, title = ''] = first.match(heading) ?? [];
  if (hashes) return [tag((['h3', 'h4'] as const)[hashes.length - 1] ?? 'h5', '', inline(title)), start + 1];
  if (first.trim() === '') return [undefined, start + 1];
  if (/^(-{3,}|\*{3,})\s*$/.test(first)) return [tag('hr'), start + 1];
  if (listItem.test(first)) return takeWhile((line) => listItem.test(line) || isProse(line), list);
  if (/^\s*\|/.test(first)) return takeWhile((line) => /^\s*\|/.test(line), table);
  if (/^\s*>/.test(first)) {
    return takeWhile(
      (line) => /^\s*>/.test(line),
      (taken) => tag('blockquote', '', inline(taken.map((line) => line.replace(/^\s*>/, '')).join('\n'))),
    );
  }
  return takeWhile(isProse, (taken) => tag('p', '', inline(taken.join('\n'))));
}

export function markdown(text: string): HTMLElement {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n|[\n\r\u2028\u2029]/);
  const blocks: Child[] = [];

  for (let start = 0; start < lines.length; ) {
    const [block, next] = blockAt(lines, start);
    blocks.push(block);
    start = next;
  }
  return tag('div', 'markdown', blocks);
}
