import { FoundryError } from '../../platform/errors.ts';
import { array, choice, type Infer, integer, object, optional, string, text } from '../../platform/schema.ts';
import { quoted } from '../../platform/text.ts';
import { SchemaViolation, validate } from '../../platform/validate.ts';
import type { Remarks } from './remarks.ts';

export const webCheck = object({
  path: string('Such as /health.', { maxLength: 500 }),
  kind: optional(choice(['endpoint', 'page'], 'A page is loaded in a browser. By default, endpoint.')),
  status: optional(integer('By default, any from 200 to 299.', { minimum: 200, maximum: 599 })),
  text: optional(text("What the body, or a page's visible text, must hold.", { maxLength: 500 })),
  allowed_errors: optional(
    array(text(undefined, { maxLength: 100 }), 'A page error fails the check unless it holds one of these.', {
      maxItems: 5,
    }),
  ),
});

const webChecks = array(webCheck, undefined, { minItems: 1, maxItems: 25 });

export type WebCheck = Infer<typeof webCheck>;

/** One check under way. `signal` aborts when its time is up. */
export interface Visit {
  check: WebCheck;
  url: URL;
  remarks: Remarks;
  signal: AbortSignal;
}

/** What was seen at a path, by whichever method. */
export interface Observation {
  status: number;
  text: string;
  /** A PNG, in base64. */
  screenshot?: string;
}

export interface CheckResult {
  path: string;
  /** `static` means that the page's scripts were not run. */
  method: 'http' | 'chromium' | 'static';
  passed: boolean;
  status?: number;
  failures: string[];
  notes: string[];
  /** A PNG, in base64. */
  screenshot?: string;
}

export function validChecks(checks: unknown): WebCheck[] {
  try {
    const valid = validate(webChecks, checks, 'checks') as WebCheck[];
    const stray = valid.find(({ path }) => !/^\/(?![/\\])\P{Cc}*$/u.test(path));
    if (!stray) return valid;

    throw new SchemaViolation('invalid', 'checks', `${quoted(stray.path)} is not a path of the app.`);
  } catch (error) {
    if (!(error instanceof SchemaViolation)) throw error;
    throw new FoundryError(
      'VALIDATION_ERROR',
      error.message,
      'Give 1 to 25 checks, each with a path such as /health.',
    );
  }
}
