import { describeTests } from '../../../core/diagnostics/describe.ts';
import type { Evidence } from '../../../core/specs/evidence/evidence.ts';
import { type Fields, listOf, textOf } from '../../../core/specs/format.ts';
import { isRecord } from '../../../platform/schema.ts';
import { type Child, tag } from '../dom.ts';
import { dotted, moment } from '../parts/format.ts';
import { card } from '../parts/frames.ts';
import { live } from '../parts/lists.ts';
import { badge, inWords, statusIcon } from '../parts/status.ts';
import { pathOf, type Visit } from '../view.ts';

interface TaskInfo {
  task_id: string;
  task: Fields;
  checks: string[];
  verification?: string;
  blocked_by: string[];
}

function drawEvidence({ check, result, time, commit, tests, note }: Partial<Evidence>): Child {
  const totals = tests && describeTests({ passed: 0, failed: 0, skipped: 0, ...tests });
  const facts = dotted(moment(time ?? ''), totals, textOf(commit)?.slice(0, 8), note);

  return tag(
    'div',
    'evidence',
    statusIcon(String(result)),
    tag('span', 'grow', tag('span', 'name mono', check), tag('small', '', facts)),
  );
}

function drawTask({ task_id, task, checks, verification, blocked_by }: TaskInfo): Child {
  const metadata = isRecord(task.metadata) ? task.metadata : {};
  const evidence = listOf(metadata.evidence).filter(isRecord);
  const failure =
    isRecord(metadata.last_failure) &&
    Object.values(metadata.last_failure).flatMap((value) => textOf(value) ?? []);
  const file = textOf(metadata.file_path);
  // The graph shows that better than a list of them would.
  const waitsForChildren = listOf(task.children).length > 0 && task.status !== 'blocked';
  const lines = (texts: unknown): Child[] => listOf(texts).map((text) => tag('p', '', textOf(text)));

  const parts: [string, Child][] = [
    ['Description', textOf(metadata.description) ?? textOf(task.description)],
    ['Details', textOf(metadata.details) ?? lines(metadata.details)],
    ['File', file && tag('p', 'mono', file)],
    ['Held by', task.status === 'in_progress' && textOf(metadata.claimed_by)],
    ['Acceptance', lines(metadata.acceptance_criteria)],
    ['In the way', !waitsForChildren && lines(blocked_by)],
    ['Checks', checks.map((check) => tag('p', 'mono', check))],
    ['Last failure', failure && tag('pre', 'output bad', failure.join('\n'))],
    ['Verification', verification && inWords(verification)],
    ['Evidence', evidence.map(drawEvidence)],
  ];
  const shown = parts.filter(([, content]) => (Array.isArray(content) ? content.length > 0 : content));

  return card(
    textOf(task.title) ?? task_id,
    tag(
      'dl',
      'properties',
      tag('dt', '', 'Id'),
      tag('dd', 'mono', task_id),
      shown.map(([label, content]) => [tag('dt', '', label), tag('dd', '', content)]),
    ),
    badge(String(task.status)),
  );
}

export function taskDetail(visit: Visit, specId: string, taskId: string): HTMLElement {
  return live(visit, pathOf('specs', specId, 'tasks', taskId), drawTask);
}
