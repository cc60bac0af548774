import { runInNewContext } from 'node:vm';
import { FoundryError, messageOf } from './errors.ts';
import { clip, quoted } from './text.ts';

export function badPattern(source: string, why: string): FoundryError {
  return new FoundryError(
    'VALIDATION_ERROR',
    `${quoted(source)} is not a usable regular expression: ${clip(why, 300)}`,
    'Put a backslash before each of ( ) [ ] { } * + ? . that is meant literally.',
  );
}

export function compilePattern(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw badPattern(source, messageOf(error));
  }
}

/** Runs `match`, which uses a caller's pattern, and interrupts it if it backtracks for too long. */
export function withinTimeLimit<Result>(source: string, match: () => Result): Result {
  try {
    return runInNewContext('match()', { match }, { timeout: 1_000 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new FoundryError(
      'LIMIT_EXCEEDED',
      `${quoted(source)} takes too long to match.`,
      'Use a simpler pattern.',
    );
  }
}
