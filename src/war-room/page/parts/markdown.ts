import { type Child, tag } from '../dom.ts';

/* What is not drawn stays as it was written, HTML, links and images included: whoever approves sees it all. */

const listItem = /^(\s*)([-*+]|\d+[.)])\s+(.*)/;
const fence = /^\s*(`{3,}|~{3,})/;
const heading = /^(#{1,6})\s+(.*)/;
const underline = /^(={3,}|-{3,})\s*$/;
const deepestList = 12;

export function inline(text: string): Child {
  return text
    .split(/(``[^`].{0,200}?``|`[^`]+`|\*\*[^*]+\*\*|(?<![\w*])\*[^*\s][^*]*(?<!\s)\*(?![\w*]))/)
    .map((part, index) => {
      if (index % 2 === 0) return part;
      if (part.startsWith('`')) return tag('code', '', part.replace(/^``?|``?$/g, ''));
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

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** An item holds whatever is indented beneath it: paragraphs, code and other lists. */
function list(lines: string[], depth: number): Child {
  const [, outer = '', firstMarker = ''] = lines[0]?.match(listItem) ?? [];
  const items: { width: number; lines: string[] }[] = [];

  for (const line of lines) {
    const [, indent = '', marker, text = ''] = line.match(listItem) ?? [];
    const item = items.at(-1);

    if (item && !(marker && indent.length <= outer.length + 1)) {
      item.lines.push(line.slice(Math.min(indentOf(line), item.width)));
    } else {
      const boxed = text.replace(/^\[ \] /, '☐ ').replace(/^\[x\] /i, '☑ ');
      items.push({ width: line.length - text.length, lines: [boxed] });
    }
  }

  const drawn = items.map((item) => tag('li', '', blocks(item.lines, depth + 1)));
  const start = Number.parseInt(firstMarker, 10);
  return Number.isNaN(start) ? tag('ul', '', drawn) : tag('ol', { start }, drawn);
}

function isProse(line: string): boolean {
  return (
    line.trim() !== '' && ![listItem, fence, heading, underline, /^\s*[|>]/].some((start) => start.test(line))
  );
}

/** The block that starts at `start`, and the line after it. */
function blockAt(lines: string[], start: number, depth: number): [Child, number] {
  const first = lines[start] ?? '';
  const takeWhile = (
    belongs: (line: string, previous: string) => boolean,
    draw: (taken: string[]) => Child,
  ): [Child, number] => {
    let end = start + 1;
    while (end < lines.length && belongs(lines[end] ?? '', lines[end - 1] ?? '')) end++;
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
  if (listItem.test(first)) {
    const isNumbered = (line: string): boolean => /^\s*\d/.test(line);
    const belongs = (line: string, previous: string): boolean =>
      line.trim() === '' ||
      indentOf(line) > indentOf(first) + 1 ||
      (listItem.test(line) && isNumbered(line) === isNumbered(first)) ||
      (isProse(line) && previous.trim() !== '');
    return takeWhile(belongs, (taken) => list(taken, depth));
  }
  if (indentOf(first) >= 4) {
    return takeWhile(
      (line) => indentOf(line) >= 4,
      (taken) => tag('pre', 'output', taken.map((line) => line.slice(4)).join('\n')),
    );
  }
  if (/^\s*\|/.test(first)) return takeWhile((line) => /^\s*\|/.test(line), table);
  if (/^\s*>/.test(first)) {
    return takeWhile(
      (line) => /^\s*>/.test(line),
      (taken) => tag('blockquote', '', inline(taken.map((line) => line.replace(/^\s*>/, '')).join('\n'))),
    );
  }

  const [, rule] = lines[start + 1]?.match(underline) ?? [];
  if (rule) return [tag(rule.startsWith('=') ? 'h3' : 'h4', '', inline(first)), start + 2];
  return takeWhile(isProse, (taken) => tag('p', '', inline(taken.join('\n'))));
}

function blocks(lines: string[], depth: number): Child {
  if (depth > deepestList) return tag('p', 'prose', lines.join('\n'));
  const drawn: Child[] = [];

  for (let start = 0; start < lines.length; ) {
    const [block, next] = blockAt(lines, start, depth);
    drawn.push(block);
    start = next;
  }
  return drawn;
}

export function markdown(text: string): HTMLElement {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n|[\n\r\u2028\u2029]/);
  const spaced = lines.map((line) => line.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length)));
  return tag('div', 'markdown', blocks(spaced, 0));
}
