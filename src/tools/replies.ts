import { join, relative } from 'node:path';
import type { Project } from '../core/project.ts';
import { FoundryError } from '../platform/errors.ts';
import { replyLimit } from '../platform/paging.ts';
import { replaceFile } from '../platform/replace-file.ts';
import { clip } from '../platform/text.ts';
import { SchemaViolation, validate } from '../platform/validate.ts';
import type { Operation } from './operation.ts';

type Data = Record<string, unknown>;

/** What came of a call, before any door has given it a form. */
export interface Outcome {
  routed: boolean;
  operation?: Operation;
  data?: Data;
  error?: FoundryError;
  warnings: string[];
  meta?: Data;
}

export interface ToolResult {
  content: { type: 'text'; text: string }[];
  structuredContent?: Data;
  isError?: true;
}

function paginationOf(data: Data): Data | undefined {
  if (data.total_count === undefined && data.next_cursor === undefined) return undefined;

  return {
    cursor: data.next_cursor,
    has_more: data.next_cursor !== undefined,
    page_size: Object.values(data).find(Array.isArray)?.length,
    total_count: data.total_count,
  };
}

export function envelope({ data = {}, error, warnings, meta }: Outcome): Data {
  return {
    success: !error,
    data: error
      ? {
          error_code: error.code,
          error_type: error.type,
          remediation: error.remediation,
          details: error.details,
        }
      : data,
    error: error?.message ?? null,
    meta: {
      version: 'response-v2',
      request_id: `req_${Math.random().toString(36).slice(2, 10)}`,
      warnings: warnings.length > 0 ? warnings : undefined,
      pagination: paginationOf(data),
      ...meta,
    },
  };
}

/** Clients check structured content against the output schema even on a failure, so it must fit or go. */
function detailsIfOnSchema({ operation }: Outcome, { details }: FoundryError): Data | undefined {
  try {
    return operation && Object.keys(details).length > 0 ? validate(operation.output, details) : undefined;
  } catch (error) {
    if (error instanceof SchemaViolation) return undefined;
    throw error;
  }
}

function failure(outcome: Outcome, error: FoundryError): ToolResult {
  const structured = outcome.routed ? envelope({ ...outcome, error }) : detailsIfOnSchema(outcome, error);
  const fits = JSON.stringify(structured ?? {}).length <= replyLimit;

  return {
    content: [{ type: 'text', text: clip([error.prose, ...outcome.warnings].join('\n'), replyLimit) }],
    structuredContent: fits ? structured : undefined,
    isError: true,
  };
}

/** Operations page their own results. This is the net under them, so the file is reused, not piled up. */
function setAside(project: Project, name: string, structured: Data, length: number): FoundryError {
  const file = join(project.localFolder('replies'), `${name}.json`);
  replaceFile(file, JSON.stringify(structured, null, 1), { durable: false });

  return new FoundryError(
    'LIMIT_EXCEEDED',
    `${name} succeeded, but its reply has ${length} characters and the limit is ${replyLimit}.`,
    `Read it in pieces from ${relative(project.root, file)}, or ask for less.`,
  );
}

export function toolResult(project: Project, outcome: Outcome): ToolResult {
  const { routed, operation, data = {}, error, warnings } = outcome;
  if (error) return failure(outcome, error);

  const plain = warnings.length > 0 ? { ...data, warnings } : data;
  const structuredContent = routed ? envelope(outcome) : plain;
  const text = JSON.stringify(structuredContent);

  if (text.length <= replyLimit) return { content: [{ type: 'text', text }], structuredContent };
  return failure(outcome, setAside(project, operation?.name ?? 'reply', structuredContent, text.length));
}
