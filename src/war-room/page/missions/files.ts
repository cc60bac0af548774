import { mentions } from '../../../platform/text.ts';
import type { Area } from '../../routes/mission-files.ts';
import { type Child, redraw, tag } from '../dom.ts';
import { choosableRow, LongList, markCurrent } from '../parts/lists.ts';
import { markdown } from '../parts/markdown.ts';
import { empty, failure, loading, notice } from '../parts/states.ts';
import { inWords } from '../parts/status.ts';
import { pathOf, type Visit } from '../view.ts';

const longestText = 300_000;

/** An image is fetched too, since the browser would not send the token for a plain address. */
export async function fileContent(
  { api, signal }: Visit,
  missionPath: string,
  area: Area,
  path: string,
): Promise<Child> {
  const file = await api.file(`${missionPath}/files/${pathOf(area, path)}`);

  if (file.type.startsWith('image/')) {
    const src = URL.createObjectURL(file);
    signal.addEventListener('abort', () => URL.revokeObjectURL(src));
    return tag('img', { class: 'screenshot', src, alt: path });
  }

  const text = await file.slice(0, longestText).text();
  if (text.includes('\0')) return empty('file', 'This file is not text');

  return [
    file.size > longestText && notice('warn', 'Only the start of this file is shown.'),
    /\.md$/i.test(path) ? markdown(text) : tag('pre', { class: 'source', tabindex: 0 }, text),
  ];
}

/** The mission's artifacts, and the files of its branch. */
export class Files {
  private readonly words = tag('input', {
    type: 'search',
    placeholder: 'Filter',
    'aria-label': 'Filter files',
    oninput: () => this.drawList(),
  });
  private readonly list = tag('div');
  private readonly content = tag('div', 'padded', empty('file', 'Choose a file'));
  private readonly place = tag('div', 'pager muted');
  private readonly element = tag(
    'div',
    '',
    tag('div', 'files', tag('div', 'file-list', this.words, this.list), this.content),
    this.place,
  );
  private found: Record<Area, string[]> & { warnings?: string[] } = { artifacts: [], workspace: [] };
  private selected?: [Area, string];

  constructor(
    private readonly visit: Visit,
    private readonly path: string,
  ) {}

  open(): HTMLElement {
    void this.load();
    return this.element;
  }

  locate(workspace?: string): undefined {
    const words = workspace
      ? ['The branch is checked out in ', tag('code', '', workspace)]
      : 'The workspace has been removed. Changes shows what the mission wrote.';
    redraw(this.place, tag('span', '', words));
  }

  refresh(): void {
    if (this.element.isConnected) void this.load();
  }

  private async load(): Promise<void> {
    try {
      this.found = await this.visit.api.get(`${this.path}/files`);
      const [first] = this.found.artifacts;
      if (first) this.selected ??= ['artifacts', first];

      this.drawList();
      await this.drawContent();
    } catch (error) {
      redraw(this.content, failure(error));
    }
  }

  private drawList(): void {
    const warnings = this.found.warnings?.map((warning) => notice('warn', warning));
    redraw(this.list, warnings, this.group('artifacts'), this.group('workspace'));
  }

  private group(area: Area): Child {
    const paths = this.found[area].filter((path) => mentions(path, this.words.value));
    const rows = new LongList<string>('', 200, (path) =>
      choosableRow(`${area}/${path}`, this.selected?.join('/'), () => this.select(area, path), path),
    );
    return [tag('h3', '', inWords(area)), paths.length > 0 ? rows.show(paths) : tag('small', 'row', 'None')];
  }

  private select(area: Area, path: string): void {
    this.selected = [area, path];
    markCurrent(this.list, `${area}/${path}`);
    redraw(this.content, loading());
    void this.drawContent();
  }

  /** The old text stays until the new has come, so that the reader keeps their place. */
  private async drawContent(): Promise<void> {
    const { selected } = this;
    if (!selected) return;

    const content = await fileContent(this.visit, this.path, ...selected).catch(failure);
    if (selected === this.selected) redraw(this.content, content);
  }
}
