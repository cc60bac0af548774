import { isRecord } from './schema.ts';

/** Every error code, with the `error_type` that the envelope reports for it. */
const errorTypes = {
  VALIDATION_ERROR: 'validation',
  MISSING_REQUIRED: 'validation',
  INVALID_FORMAT: 'validation',
  INVALID_SETTINGS: 'validation',
  LIMIT_EXCEEDED: 'validation',
  BUDGET_EXCEEDED: 'validation',
  OUTSIDE_PROJECT: 'validation',
  UNSAFE_ARGUMENT: 'validation',
  METHOD_NOT_ALLOWED: 'validation',

  NOT_FOUND: 'not_found',
  SPEC_NOT_FOUND: 'not_found',
  PHASE_NOT_FOUND: 'not_found',
  TASK_NOT_FOUND: 'not_found',

  CONFLICT: 'conflict',
  HARDWARE_BUSY: 'conflict',
  CIRCULAR_DEPENDENCY: 'conflict',
  AUTONOMOUS_PAUSED: 'conflict',

  UNAUTHORIZED: 'authorization',
  FORBIDDEN: 'authorization',
  READ_ONLY: 'authorization',
  TRANSCRIPTS_DISABLED: 'authorization',
  NEEDS_CONFIRMATION: 'authorization',
  CONFIRMATION_DECLINED: 'authorization',

  JOB_FAILED: 'execution',
  CHECK_FAILED: 'execution',
  CHECK_RUNNING: 'execution',
  TREE_CHANGED: 'execution',
  REVIEW_REQUIRED: 'execution',
  TIMEOUT: 'execution',
  CANCELLED: 'execution',

  UNAVAILABLE: 'unavailable',
  JUST_MISSING: 'unavailable',
  NO_JUSTFILE: 'unavailable',
  FILE_SYSTEM_ERROR: 'unavailable',

  FEATURE_DISABLED: 'unavailable',
  RATE_LIMIT_EXCEEDED: 'rate_limit',
  AI_NO_PROVIDER: 'ai_provider',
  AI_PROVIDER_ERROR: 'ai_provider',
  AI_PROVIDER_TIMEOUT: 'ai_provider',
  AI_INVALID_RESPONSE: 'ai_provider',

  INTERNAL_ERROR: 'internal',
} as const;

export type ErrorCode = keyof typeof errorTypes;

/** A failure that the caller can act on: what went wrong, and what to do next. */
export class FoundryError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly remediation: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  get type(): string {
    return errorTypes[this.code];
  }

  /** The text stands alone, because some clients show a model nothing else of a failure. */
  get prose(): string {
    return `${this.code}: ${this.message}\n${this.remediation}`;
  }
}

/** The code of a failed system call, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'syscall' in error && 'code' in error ? String(error.code) : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Why a `fetch` failed: its own message says only that it did. A proxy's refusal has no telling code. */
export function causeOf(error: unknown): string {
  if (error instanceof Error && error.cause) return causeOf(error.cause);

  const code = isRecord(error) && error.code;
  return typeof code === 'string' && code !== 'UND_ERR_ABORTED' ? code : messageOf(error);
}

/** Said whatever the variables are, since an MCP client may have kept them from Foundry. */
export const proxyAdvice =
  'Behind a proxy, Foundry needs Node 22.21+ or 24+, NODE_USE_ENV_PROXY=1, HTTPS_PROXY, and local addresses in NO_PROXY.';

export function toFoundryError(error: unknown): FoundryError {
  if (error instanceof FoundryError) return error;

  if (error instanceof Error && error.name === 'AbortError') {
    return new FoundryError('CANCELLED', 'The call was cancelled.', 'Call again if you still need it.');
  }
  if (error instanceof TypeError && error.message.includes('without null bytes')) {
    return new FoundryError('VALIDATION_ERROR', 'A path or argument holds a NUL character.', 'Remove it.');
  }
  if (systemCode(error)) {
    const remediation = 'Check that the path exists and is writable and that the disk has room, then retry.';
    return new FoundryError('FILE_SYSTEM_ERROR', messageOf(error), remediation);
  }

  console.error(error);
  return new FoundryError(
    'INTERNAL_ERROR',
    messageOf(error),
    'This is a bug in Foundry; stderr has the stack.',
  );
}
