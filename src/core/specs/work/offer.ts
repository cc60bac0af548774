import type { SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { readyTasks } from './next.ts';
import { inTheWay } from './obstacles.ts';
import type { AutonomousState, Session } from './session.ts';

export interface Offer {
  /** Empty while autonomous mode withholds work. */
  ready: readonly SpecNode[];
  spec_complete: boolean;
  in_the_way?: string[];
  autonomous?: AutonomousState;
}

/** The work that this session may take from a spec now, or why there is none. */
export function offer(spec: Spec, session: Session): Offer {
  const ready = readyTasks(spec);
  const spec_complete = ready.length === 0 && spec.isComplete;
  const isStuck = ready.length === 0 && !spec_complete;
  session.noteBlocked(isStuck);

  const { autonomous, isHalted } = session;
  const pause = isHalted ? [`autonomous mode is paused (${autonomous?.pause_reason})`] : undefined;
  return {
    ready: isHalted ? [] : ready,
    spec_complete,
    in_the_way: isStuck ? inTheWay(spec) : pause,
    autonomous,
  };
}
