import { tag } from '../dom.ts';
import { inWords } from '../parts/status.ts';

const titles = new Map([
  ['qa_self_healer', 'QA self-healer'],
  ['growth_career', 'Growth and career'],
]);

export function departmentTitle(id: string): string {
  return titles.get(id) ?? inWords(id);
}

export function departmentName(id: string): HTMLElement {
  return tag('span', { class: 'department clipped', 'data-department': id }, departmentTitle(id));
}
