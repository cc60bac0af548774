import type { Blueprint } from '../../../core/missions/blueprints/blueprint.ts';
import { type Child, tag } from '../dom.ts';
import { field } from '../parts/frames.ts';
import { type GraphNode, graph } from '../parts/graph.ts';
import { departmentName } from './departments.ts';

export type BlueprintView = Pick<
  Blueprint,
  'id' | 'title' | 'description' | 'workspace' | 'parameters' | 'tasks'
>;

export function parameterFields({ parameters, workspace }: BlueprintView): Child {
  const fields = parameters.map(({ key, label, kind, required, default: usual }) => {
    const attributes = { 'data-parameter': key, required, placeholder: required ? undefined : 'Optional' };
    return field(
      label,
      kind === 'text'
        ? tag('textarea', { ...attributes, rows: 1 }, usual)
        : tag('input', { ...attributes, value: usual }),
    );
  });

  const place =
    workspace === 'new' ? 'It builds a new repository.' : 'It works on a new branch of this repository.';
  return [
    tag('p', 'muted', place),
    fields,
    field('Anything to add', tag('textarea', { name: 'goal', rows: 2, placeholder: 'Optional' })),
  ];
}

export function parametersIn(fields: Element): Record<string, string> {
  const inputs = [...fields.querySelectorAll<HTMLInputElement>('[data-parameter]')];
  return Object.fromEntries(inputs.map(({ dataset, value }) => [dataset.parameter, value]));
}

export function taskPreview({ tasks }: BlueprintView, values: Record<string, string>): HTMLElement {
  const nodes = tasks.map(
    ({ id, department, title, dependencies }): GraphNode => ({
      id,
      after: dependencies,
      caption: departmentName(department),
      title: title.replace(/\$([a-z]\w*)/g, (_, key) => values[key] || '…'),
      tone: 'plain',
    }),
  );
  return tag('div', 'canvas', graph(nodes));
}
