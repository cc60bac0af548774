import { contextUse } from '../../core/specs/transcripts.ts';
import { Session } from '../../core/specs/work/session.ts';
import { integer, object, optional, string, unlisted } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { autonomous } from '../specs/fields.ts';

export const context = operation({
  name: 'context',
  description:
    'Say how much of the context is used, from the newest transcript in a folder that the user opted in. Autonomous mode pauses when it is nearly full.',
  effect: 'read',
  input: object({ session_id: unlisted(string("A transcript's name, when several sessions are open")) }),
  output: object({
    transcript: string(),
    context_tokens: integer(),
    context_limit: integer(),
    context_percentage_used: integer(),
    autonomous: optional(autonomous),
  }),
  givenSettings: { transcript_dir: 'transcripts' },
  examples: [{}],
  run: ({ session_id }, { project, use }) => {
    const { transcript, tokens } = contextUse(project, session_id);
    const context_limit = project.settings.autonomous.context_tokens;
    const context_percentage_used = Math.floor((100 * tokens) / context_limit);

    use(Session).noteContext(context_percentage_used);
    return {
      transcript,
      context_tokens: tokens,
      context_limit,
      context_percentage_used,
      autonomous: use(Session).autonomous,
    };
  },
});
