import { plainText, quoted } from '../../../platform/text.ts';
import type { Draft } from '../draft.ts';
import { type Fields, statusFrom, taskCategories, textOf, verificationTypeFrom } from '../format.ts';
import type { SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { about, type Diagnostic } from './diagnostic.ts';

/** A spec that calls itself complex must say more about each task. */
function isDemanding({ metadata }: Spec): boolean {
  return ['medium', 'complex', 'high'].includes(plainText(metadata.complexity).toLowerCase());
}

export function* topFields(spec: Spec): Generator<Diagnostic> {
  const { error, warning } = about('structure');
  const { spec_id } = spec.document;

  if (!spec_id) {
    yield error('MISSING_REQUIRED_FIELD', 'spec_id is missing.', [
      "Use the file's name.",
      (draft) => draft.setTop({ spec_id: spec.id }),
    ]);
  } else if (!/-\d{4}-\d\d-\d\d-\d{3}$/.test(plainText(spec_id))) {
    yield warning('INVALID_SPEC_ID_FORMAT', `spec_id is ${quoted(spec_id)}.`, 'Use <name>-YYYY-MM-DD-001.');
  }

  for (const key of ['generated', 'last_updated']) {
    const value = spec.document[key];
    const time = Date.parse(plainText(value));
    const fix = (draft: Draft): void =>
      draft.setTop({ [key]: time ? new Date(time).toISOString() : draft.now });

    if (!value) yield error('MISSING_REQUIRED_FIELD', `${key} is missing.`, ['Use the present time.', fix]);
    else if (!/^\d{4}-\d\d-\d\dT/.test(plainText(value)) || Number.isNaN(time)) {
      yield warning('INVALID_DATE_FORMAT', `${key} is ${quoted(value)}.`, ['Write it in ISO 8601.', fix]);
    }
  }

  if (spec.list.length === 0) yield error('EMPTY_HIERARCHY', 'There are no nodes.', 'Add a spec-root node.');
  else if (!spec.root)
    yield error('MISSING_SPEC_ROOT', 'There is no root.', 'Add a spec-root node of type spec.');

  if (isDemanding(spec) && !textOf(spec.metadata.mission)) {
    yield about('metadata').error(
      'MISSING_MISSION',
      'The spec has no mission.',
      'Give one with spec update.',
    );
  }
}

export function* nodeFields(node: SpecNode): Generator<Diagnostic> {
  const { id, type, title, parent = null, children, total, completed, stored } = node;
  const { error, warning } = about('structure', id);
  const status = statusFrom(stored.status) ?? 'pending';
  const sound: Fields = {
    type,
    title,
    status,
    parent,
    children,
    total_tasks: total,
    completed_tasks: completed,
    metadata: {},
  };
  const setting = (key: string): [string, (draft: Draft) => void] => [
    `Set it to ${quoted(sound[key])}.`,
    (draft) => draft.set(id, { [key]: key === 'metadata' ? (draft.stored(id).metadata ?? {}) : sound[key] }),
  ];

  for (const key of Object.keys(sound)) {
    if (stored[key] === undefined) yield error('MISSING_NODE_FIELD', `${key} is missing.`, setting(key));
  }
  if (stored.type !== undefined && stored.type !== type) {
    yield error('INVALID_NODE_TYPE', `The type is ${quoted(stored.type)}.`, setting('type'));
  }
  if (stored.status !== undefined && stored.status !== status) {
    yield error('INVALID_STATUS', `The status is ${quoted(stored.status)}.`, setting('status'));
  }
  if (stored.title !== undefined && !textOf(stored.title)) {
    yield warning('EMPTY_TITLE', 'The title is empty.', setting('title'));
  }
}

export function* nodeMetadata(spec: Spec, { id, type, metadata, stored }: SpecNode): Generator<Diagnostic> {
  const { error } = about('metadata', id);
  const { verification_type: given, task_category: category } = metadata;
  const verification_type = verificationTypeFrom(given);
  const byUpdate = 'Give it with task update.';

  if (type === 'verify' && given !== verification_type) {
    const code = given ? 'INVALID_VERIFICATION_TYPE' : 'MISSING_VERIFICATION_TYPE';
    const fix = (draft: Draft): void => draft.set(id, {}, { verification_type });
    yield error(code, `verification_type is ${given ? quoted(given) : 'missing'}.`, [
      `Set it to ${verification_type}.`,
      fix,
    ]);
  }
  if (type !== 'task') return;

  if (category && !taskCategories.includes(plainText(category))) {
    yield error(
      'INVALID_TASK_CATEGORY',
      `task_category is ${quoted(category)}.`,
      `Use ${taskCategories.join(', ')}.`,
    );
  }
  if ((category === 'implementation' || category === 'refactoring') && !textOf(metadata.file_path)) {
    yield error('MISSING_FILE_PATH', `A task of ${category} needs a file_path.`, byUpdate);
  }
  if (!isDemanding(spec)) return;

  if (!category) yield error('MISSING_TASK_CATEGORY', 'task_category is missing.', byUpdate);
  if (![metadata.description, metadata.details, stored.description].some(textOf)) {
    yield error('MISSING_TASK_DESCRIPTION', 'description is missing.', byUpdate);
  }
  if (!textOf(metadata.acceptance_criteria)) {
    yield error('MISSING_ACCEPTANCE_CRITERIA', 'acceptance_criteria is missing.', byUpdate);
  }
}
