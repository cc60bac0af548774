import { type ApprovalRequest, type Decision, isFinal } from '../../../core/missions/events.ts';
import type { PlannedTask } from '../../../core/missions/plan.ts';
import type { MissionState } from '../../../core/missions/state.ts';
import { tag } from '../dom.ts';
import { markdown } from '../parts/markdown.ts';
import { actionButton, notice } from '../parts/states.ts';
import { statusIcon } from '../parts/status.ts';
import { pathOf, type Visit } from '../view.ts';

/** The approvals that wait. Each is drawn once, so that other events do not disturb whoever reads it. */
export class Gates {
  readonly element = tag('div', { class: 'place', 'aria-live': 'polite' });
  private readonly open = new Map<ApprovalRequest, HTMLElement>();

  constructor(
    private readonly visit: Visit,
    private readonly path: string,
  ) {}

  show({ status, tasks }: MissionState): void {
    const waiting = isFinal(status) ? [] : tasks.filter((task) => task.status === 'awaiting_approval');

    for (const [request, gate] of this.open) {
      if (waiting.some((task) => task.request === request)) continue;
      if (gate.contains(document.activeElement)) gate.closest('main')?.focus({ preventScroll: true });
      gate.remove();
      this.open.delete(request);
    }
    for (const { request, ...task } of waiting) {
      if (request && !this.open.has(request))
        this.open.set(request, this.element.appendChild(this.gate(request, task)));
    }
  }

  private gate(
    { task_id, reason, spec, unsandboxed }: ApprovalRequest,
    { title, description }: PlannedTask,
  ): HTMLElement {
    const { api, project } = this.visit;
    const problems = tag('div', 'place');
    const decide = (decision: Decision) => (): Promise<unknown> =>
      api.post(`${this.path}/${pathOf('tasks', task_id, decision)}`);

    const buttons = project.read_only
      ? tag('small', '', 'This server is read-only.')
      : [
          actionButton('danger', 'Reject', problems, decide('reject')),
          actionButton('primary approve', 'Approve', problems, decide('approve')),
        ];

    return tag(
      'section',
      { class: 'card gate', 'aria-label': 'Approval' },
      tag(
        'div',
        'card-header',
        statusIcon('awaiting_approval'),
        tag('h2', 'grow', `Your approval: ${title}`),
        tag('div', 'actions', buttons),
      ),
      tag(
        'div',
        'padded stack',
        problems,
        unsandboxed && notice('bad', 'Approving lets model-written code run with no sandbox.'),
        tag('p', 'prose muted', reason, ' Rejecting cancels the mission.'),
        markdown(spec ?? description),
      ),
    );
  }
}
