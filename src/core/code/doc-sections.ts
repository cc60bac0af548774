export interface Section {
  /** The headings above it, outermost first. */
  headings: string[];
  /** The number of its first line. */
  line: number;
  lines: string[];
}

/** A longer section is cut at the next blank line, so that a hit points near what it found. */
const usualLength = 2_000;
const longestLength = 8_000;

interface Heading {
  level: number;
  title: string;
}

/** Markdown's `#`, AsciiDoc's `=`, or a line underlined as in Markdown and reStructuredText. */
function headingAt(lines: string[], index: number, path: string): Heading | undefined {
  const line = lines[index] ?? '';
  if (line.length > 300) return undefined;

  const [, marks, title] =
    line.match(/\.adoc$/i.test(path) ? /^(={1,6})\s+(\S.*)/ : /^ {0,3}(#{1,6})\s+(\S.*)/) ?? [];
  if (marks && title) return { level: marks.length, title: title.replace(/\s+#*\s*$/, '') };

  const underline = lines[index + 1]?.match(/^([=\-~^*"+])\1{2,}\s*$/)?.[1];
  const standsAlone = /^[=\-~^*"+#]*\s*$/.test(lines[index - 1] ?? '');
  if (!underline || !standsAlone || !/\p{L}/u.test(line) || /^\s*(?:```|~~~)/.test(line)) return undefined;
  return { level: '=-~^*"+'.indexOf(underline) + 1, title: line.trim() };
}

/** The index of the first line after a YAML block at the top. */
function afterFrontMatter(lines: string[]): number {
  return lines[0]?.trim() === '---'
    ? lines.findIndex((line, index) => index > 0 && line.trim() === '---') + 1
    : 0;
}

export function sectionsOf(path: string, text: string): Section[] {
  const lines = text.split('\n');
  const firstHeading = afterFrontMatter(lines);
  const sections: Section[] = [];
  let headings: Heading[] = [];
  let fence: string | undefined;
  let length = 0;

  for (const [index, line] of lines.entries()) {
    const heading = fence || index < firstHeading ? undefined : headingAt(lines, index, path);
    if (heading) headings = [...headings.filter(({ level }) => level < heading.level), heading];

    const isBreak = !fence && lines[index - 1]?.trim() === '';
    if (heading || index === 0 || length > (isBreak ? usualLength : longestLength)) {
      sections.push({ headings: headings.map(({ title }) => title), line: index + 1, lines: [] });
      length = 0;
    }
    sections.at(-1)?.lines.push(line);
    length += line.length + 1;

    const marker = line.match(
      /\.mdx?$|\.markdown$/i.test(path) ? /^\s*(`{3,}(?!.*`)|~{3,})/ : /^\s*(```)/,
    )?.[1];
    if (marker) fence = !fence ? marker : marker.startsWith(fence) ? undefined : fence;
  }
  return sections.filter((section) => section.lines.some((line) => line.trim() !== ''));
}
