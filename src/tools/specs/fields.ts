import {
  anything,
  array,
  boolean,
  integer,
  number,
  object,
  optional,
  record,
  string,
  text,
  unlisted,
} from '../../platform/schema.ts';

/* The arguments and results that several actions share. */

export const spec_id = optional(string());
export const task_id = string();
export const dry_run = unlisted(boolean('Say what would happen, and write nothing'));
export const confirm = optional(boolean());
export const title = text(undefined, { maxLength: 500 });
export const prose = text(undefined, { maxLength: 20_000 });
export const names = array(string(undefined, { maxLength: 500 }), undefined, { maxItems: 50_000 });
export const checks = optional(
  array(string(undefined, { maxLength: 500 }), 'Recipes that must pass', { maxItems: 50 }),
);
export const metadata = optional(record(anything()));
export const context_used = optional(number('Percent of your context', { minimum: 0, maximum: 100 }));
export const owner = optional(string(undefined, { maxLength: 200 }));
export const position = unlisted(integer('The place among the children, from 0', { minimum: 0 }));

export const lines = array(string());
export const keys = optional(record(string()));
export const progressFields = { completed_tasks: integer(), total_tasks: integer(), percentage: integer() };
export const progress = object(progressFields);

export const autonomous = object({
  enabled: boolean(),
  paused: boolean(),
  pause_reason: anything(),
  advice: optional(string()),
  tasks_completed: integer(),
  started_at: optional(string()),
});

export const offerFields = {
  spec_id: string(),
  spec_complete: boolean(),
  in_the_way: optional(lines),
  autonomous: optional(autonomous),
};
