import { withoutControls } from '../../platform/terminal.ts';
import type { MissionEvent } from './events.ts';

function indented(text: string): string {
  return text.trimEnd().replace(/^/gm, '    ');
}

function wordsFor(event: MissionEvent): string | undefined {
  switch (event.type) {
    case 'sandbox_measured':
      return `Sandbox: ${event.mode}. ${event.detail}`;
    case 'task_status_change':
      if (event.status === 'running') return `\n▶ ${event.task_id}`;
      return event.summary && `  ${event.status === 'completed' ? '✓' : '✗'} ${event.summary}`;
    case 'agent_thought':
      return `  · ${event.text}`;
    case 'approval_decision':
      return event.decision === 'approve' ? 'Approved.' : 'Rejected.';
    case 'check_result':
      return event.passed
        ? `  ✓ ${event.name}: ${event.summary}`
        : `  ✗ ${event.name}\n${indented(event.summary)}`;
    case 'repair_stage':
      return event.stage === 'patching' ? `  Repair round ${event.round}: ${event.text}` : undefined;
    case 'code_diff': {
      const changes = event.diff.split('\n').filter((line) => /^[-+](?![-+]{2})/.test(line));
      return changes.length <= 10 ? indented(changes.join('\n')) : undefined;
    }
    default:
      return undefined;
  }
}

/** An event as a terminal shows it; undefined for one that a watcher can do without. */
export function narrate(event: MissionEvent): string | undefined {
  const words = wordsFor(event);
  return words && withoutControls(words);
}
