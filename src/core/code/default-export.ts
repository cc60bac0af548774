import type { SourceFile } from './source-file.ts';

const defaultExport =
  /^(?:export default|module\.exports =)\s+(?:(?:(?:async|abstract)\s+)?(?:function|class)\b[\s*]*(?!extends\b)([\w$]*)|([\w$]+);?$)/m;

/** The name of the definition that a JavaScript module exports by default. */
export function defaultExportOf({ language, text }: SourceFile): string | undefined {
  const match = language.family === 'javascript' ? text.match(defaultExport) : null;
  return match ? match[1] || match[2] || 'default' : undefined;
}
