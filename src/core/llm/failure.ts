import { type ErrorCode, FoundryError, proxyAdvice } from '../../platform/errors.ts';
import { maskText } from '../../platform/secrets.ts';
import { withoutColour } from '../../platform/terminal.ts';
import { clip } from '../../platform/text.ts';
import type { Settlement } from './exchange.ts';
import type { ProviderId } from './settings.ts';

interface Kind {
  code: ErrorCode;
  remediation: string;
  /** Set where the provider worked and the fault lies in this one exchange, so its breaker stays closed. */
  providerIsWell?: true;
}

const kinds = {
  unreachable: {
    code: 'AI_PROVIDER_ERROR',
    remediation: `Check its address, and that it is running. ${proxyAdvice}`,
  },
  interrupted: { code: 'AI_PROVIDER_ERROR', remediation: 'Call again.' },
  server: { code: 'AI_PROVIDER_ERROR', remediation: 'Call again later, or use another provider.' },
  authentication: { code: 'AI_PROVIDER_ERROR', remediation: 'The user must correct its key or log in.' },
  no_funds: { code: 'AI_PROVIDER_ERROR', remediation: 'The user must add credit or raise the quota.' },
  redirect: { code: 'AI_PROVIDER_ERROR', remediation: 'The user can set base_url to the final address.' },
  malformed: { code: 'AI_PROVIDER_ERROR', remediation: 'Check that its address serves that API.' },
  agent: { code: 'AI_PROVIDER_ERROR', remediation: 'Run it in a terminal to see what it needs.' },
  timeout: { code: 'AI_PROVIDER_TIMEOUT', remediation: 'Raise llm.timeout, or ask for less.' },
  rate_limit: { code: 'RATE_LIMIT_EXCEEDED', remediation: 'Wait, then call again.' },
  breaker_open: { code: 'UNAVAILABLE', remediation: 'Wait, or use another provider.' },
  request: { code: 'AI_PROVIDER_ERROR', remediation: 'Correct the model or request.', providerIsWell: true },
  truncated: {
    code: 'AI_INVALID_RESPONSE',
    remediation: 'Raise max_tokens, which includes thinking, or ask for less.',
    providerIsWell: true,
  },
  refused: { code: 'AI_INVALID_RESPONSE', remediation: 'Reword the request.', providerIsWell: true },
  unusable: {
    code: 'AI_INVALID_RESPONSE',
    remediation: 'Call again, or use another model.',
    providerIsWell: true,
  },
} satisfies Record<string, Kind>;

export type FailureKind = keyof typeof kinds;

export interface Circumstances {
  /** What the attempt may have cost. Without it, that is uncertain. */
  settlement?: Settlement;
  mayRetry?: boolean;
  waitMs?: number;
  status?: number;
}

/** What a provider said, fit for a message: one short line, without `secrets`. */
export function oneLine(words: unknown, secrets: string[]): string {
  const start = maskText(withoutColour(String(words ?? '')), secrets).slice(0, 10_000);
  return clip(start.replace(/[\s\p{Cc}]+/gu, ' ').trim(), 600);
}

export const rejected: Settlement = { outcome: 'rejected' };

/** A provider gave no usable answer. `reason` must already be free of keys. */
export class ProviderFailure extends FoundryError {
  constructor(
    readonly provider: ProviderId,
    readonly kind: FailureKind,
    reason: string,
    readonly circumstances: Circumstances = {},
  ) {
    const { status, waitMs } = circumstances;
    const seconds = waitMs ? Math.ceil(waitMs / 1_000) : undefined;
    const message = `${provider} ${reason.replace(/\.$/, '')}.${seconds ? ` Retry in ${seconds} s.` : ''}`;

    super(kinds[kind].code, message, kinds[kind].remediation, {
      provider,
      kind,
      status,
      retry_after_seconds: seconds,
    });
  }

  get providerIsWell(): boolean {
    return 'providerIsWell' in kinds[this.kind];
  }
}
