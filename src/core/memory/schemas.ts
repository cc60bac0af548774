import {
  anything,
  array,
  number,
  object,
  optional,
  record,
  text,
  withDefault,
} from '../../platform/schema.ts';

/* Entities and relations as callers and imported files give them. */

export const share = optional(number(undefined, { minimum: 0, maximum: 1 }));

export const givenEntity = object({
  name: text(),
  entityType: text(),
  observations: withDefault(array(text()), []),
});

export const keyFields = { from: text(), to: text(), relationType: text() };

export const relationFields = {
  ...keyFields,
  strength: share,
  confidence: share,
  metadata: optional(record(anything())),
};

export const givenRelation = object(relationFields);
