import { Session } from '../../../core/specs/work/session.ts';
import { boolean, integer, object, optional, string, unlisted } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { autonomous, context_used, spec_id } from '../fields.ts';
import { renamed } from '../spellings.ts';

const off = { enabled: false, paused: false, pause_reason: null, tasks_completed: 0 };

export const sessionConfig = operation({
  name: 'session-config',
  description:
    'Show autonomous mode, or turn it on or off. Turning it on resets its counts and ends a pause. It lasts as long as this server.',
  effect: 'write',
  input: object({
    spec_id,
    auto_mode: optional(boolean()),
    max_tasks: unlisted(integer('Pause after this many completions', { minimum: 1 })),
    context_used: unlisted(context_used),
  }),
  output: object({ spec_id: optional(string()), session_id: string(), autonomous }),
  examples: [{}, { auto_mode: true, max_tasks: 10 }],
  adapt: (raw) => renamed(raw, { get: null }),
  run: ({ spec_id, auto_mode, max_tasks, context_used }, { use }) => {
    const session = use(Session);
    if (auto_mode) session.enable(max_tasks);
    if (auto_mode === false) session.disable();

    session.noteContext(context_used);
    return { spec_id, session_id: session.id, autonomous: session.autonomous ?? off };
  },
});
