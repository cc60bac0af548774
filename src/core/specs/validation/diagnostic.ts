import type { Draft } from '../draft.ts';

export interface Diagnostic {
  code: string;
  message: string;
  severity: 'error' | 'warning';
  category: 'structure' | 'hierarchy' | 'counts' | 'dependency' | 'metadata';
  location?: string;
  suggested_fix: string;
  /** Present when the repair needs no judgement. One that several diagnostics share is made once. */
  fix?: (draft: Draft) => void;
}

type Remedy = string | [description: string, fix: (draft: Draft) => void];
type Report = (code: string, message: string, remedy: Remedy) => Diagnostic;

/** Makers of diagnostics about one place. */
export function about(
  category: Diagnostic['category'],
  location?: string,
): Record<Diagnostic['severity'], Report> {
  const maker =
    (severity: Diagnostic['severity']): Report =>
    (code, message, remedy) => {
      const [suggested_fix, fix] = typeof remedy === 'string' ? [remedy] : remedy;
      return { code, message, severity, category, location, suggested_fix, fix };
    };
  return { error: maker('error'), warning: maker('warning') };
}
