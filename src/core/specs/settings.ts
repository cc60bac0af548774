import { userOnly } from '../../platform/config.ts';
import {
  array,
  boolean,
  integer,
  object,
  optional,
  type Schema,
  string,
  withDefault,
} from '../../platform/schema.ts';

function atLeastOne(description: string, value: number, maximum?: number): Schema<number> {
  return withDefault(integer(description, { minimum: 1, maximum }), value);
}

export const specSettings = {
  specs_dir: withDefault(
    string("The folder of specs. A project's file must keep it inside the project."),
    'specs',
  ),

  checks: object({
    default: withDefault(
      array(string(), 'The recipes that check every task that names none of its own.'),
      [],
    ),
    test: optional(string('The recipe that verifies a phase, when it is not the one that `test run` runs.')),
  }),

  autonomous: object({
    max_errors: atLeastOne('Failures in a row at which autonomous mode pauses.', 3),
    max_tasks: atLeastOne('Completed tasks at which autonomous mode pauses.', 50),
    max_context: atLeastOne('The percentage of context at which autonomous mode pauses.', 85, 100),
    context_tokens: atLeastOne('The tokens that count as all of the context.', 100_000),
  }),

  transcript_dir: userOnly(optional(string('A folder of transcripts that `server context` may read.'))),
  allow_transcripts: userOnly(
    withDefault(boolean("Let `server context` read Claude Code's transcripts of this project."), false),
  ),
};
