import type { PlannedNode } from '../edit/planting.ts';
import { requireWithin } from '../limits.ts';
import { type ImportedPlan, warningOf } from './plan.ts';

type Branch = PlannedNode & { children: PlannedNode[]; metadata: Record<string, unknown> };

const heading = /^\s{0,3}(#{1,6})\s+(.*)/;
const checkbox = /^\s*(?:[-*+]|\d+[.)])\s+\[(.?)\]\s*(.*)/;
const taskId = /^\**\[?(T(?:\d+[a-z]?|XXX))\b\]?\**[:.]?\s*/i;
const labelled = /^\s*\*\*(purpose|goal|independent test|checkpoint):?\*\*:?\s*(.*)/i;
const pathLike = /^(?:[\w.@[\]()-]+\/)+[\w.@[\]-]*$|^[\w-]+\.[a-z]{1,5}$/i;

/** The lines outside comments and code blocks. */
function* proseLines(text: string): Generator<string> {
  let inCode = false;

  for (const [line] of text.replace(/<!--.*?(-->|$)/gs, '').matchAll(/[^\r\n]+/g)) {
    if (/^\s*(```|~~~)/.test(line)) inCode = !inCode;
    else if (!inCode) yield line.replace(/\s/g, ' ').trimEnd();
  }
}

function indentOf(line: string): number {
  return line.search(/\S/);
}

function pathIn(title: string): string | undefined {
  const words = title.split(/\s+/).map((word) => word.slice(0, 300).replace(/^[`("']+|[`)"',.:;]+$/g, ''));
  const isPlace = (word: string, index: number): boolean =>
    /\/.*\.\w+$|\/$/.test(word) || (/^(in|at|to)$/i.test(words[index - 1] ?? '') && word.includes('.'));

  return words.find((word, index) => pathLike.test(word) && isPlace(word, index));
}

function taskFrom(mark: string, text: string): Branch {
  const key = text.match(taskId)?.[1]?.toUpperCase();
  const rest = text.replace(taskId, '');
  const tags = rest.match(/^(\[(P|US\d+)\]\s*)*/i)?.[0].toUpperCase() ?? '';
  const [suffix = '', needs = ''] = rest.match(/\(depends on:? ([^()]*)\)/i) ?? [];
  const dependsOn =
    needs
      .toUpperCase()
      .match(/T\d+[A-Z]?(\s*[-–]\s*T\d+)?/g)
      ?.flatMap(expanded) ?? [];
  const title = rest
    .slice(tags.length)
    .replace(dependsOn.length > 0 ? suffix : '', '')
    .trim();

  const metadata = {
    source_id: key,
    file_path: pathIn(title),
    parallel: tags.includes('[P]'),
    story: tags.match(/US\d+/)?.[0],
  };
  const status = mark.toLowerCase() === 'x' ? 'completed' : 'pending';
  return {
    type: 'task',
    key: key === 'TXXX' ? undefined : key,
    title,
    status,
    metadata,
    dependsOn,
    children: [],
  };
}

/** `T005-T007` stands for three. */
function expanded(reference: string): string[] {
  const [first = '', last] = reference.match(/\d+/g) ?? [];
  if (!last) return [reference];

  const length = Math.min(Math.max(Number(last) - Number(first), 0) + 1, 1_000);
  return Array.from({ length }, (_, step) => `T${String(Number(first) + step).padStart(first.length, '0')}`);
}

/** Story phases wait only for the phase before the stories, and the phase after them waits for them all. */
function chain(phases: Branch[]): void {
  let foundation: Branch[] = [];
  let stories: Branch[] = [];

  for (const phase of phases) {
    const isStory = /user story|\bUS\d/i.test(phase.title);
    phase.dependsOn = isStory || stories.length === 0 ? foundation : stories;
    [foundation, stories] = isStory ? [foundation, [...stories, phase]] : [[phase], []];
  }
}

function withoutEmptyGroups(phase: Branch): Branch {
  return {
    ...phase,
    children: phase.children.filter(({ type, children }) => type === 'task' || children?.length),
  };
}

/** Spec Kit's `tasks.md`. A checkbox is a task if it stands in a phase or has an id. */
export function readSpecKit(text: string): ImportedPlan {
  const sections: Branch[] = [];
  const skipped: string[] = [];
  let name: string | undefined;
  let section: Branch = { type: 'phase', title: 'Tasks', metadata: {}, children: [] };
  let group: Branch | undefined;
  let task: Branch | undefined;
  let taskIndent = 0;
  let isPhase = false;
  const size = { tasks: 0, links: 0 };

  for (const line of proseLines(text)) {
    const [, hashes, title = ''] = line.match(heading) ?? [];
    const [, mark, item = ''] = line.match(checkbox) ?? [];
    const [, label, said] = line.match(labelled) ?? [];
    const phaseTitle = title.match(/^phase\s+(?:[\d.]+[a-z]?|n)\b\s*[:.–—-]?\s*(.*)/i);

    if (hashes === '#') name ??= title.replace(/^tasks\s*:?\s*/i, '') || undefined;
    if (hashes === '##' || phaseTitle) {
      sections.push(section);
      section = { type: 'phase', title: phaseTitle?.[1] || title, metadata: {}, children: [] };
      [group, isPhase] = [undefined, phaseTitle !== null];
    } else if (hashes && hashes !== '#') {
      group = { type: 'group', title, metadata: {}, children: [] };
      section.children.push(group);
    } else if (task && indentOf(line) > taskIndent && !taskId.test(item)) {
      task.metadata.details = `${task.metadata.details ?? ''}${line.trim()}\n`;
    } else if (mark !== undefined && (isPhase || taskId.test(item))) {
      [task, taskIndent] = [taskFrom(mark, item), indentOf(line)];
      (group ?? section).children.push(task);

      // A short line becomes a large node, so the limits cannot wait for the whole plan.
      size.links += task.dependsOn?.length ?? 0;
      requireWithin('The plan', ++size.tasks, 'nodes');
      requireWithin('The plan', size.links, 'dependencies');
    } else if (mark !== undefined) {
      skipped.push(item.slice(0, 40));
    } else if (label) {
      section.metadata[label.toLowerCase().replace('goal', 'description').replace(' ', '_')] = said;
    }
    if (mark === undefined && /^\S/.test(line)) task = undefined;
  }

  const phases = [...sections, section].map(withoutEmptyGroups).filter(({ children }) => children.length > 0);
  chain(phases);

  const warnings = warningOf('Checkboxes outside a phase and with no id were left out', skipped, 3);
  return { name, metadata: {}, phases, warnings };
}
