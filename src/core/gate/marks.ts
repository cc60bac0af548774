/*
 * To follow a parameter through shell text without knowing its value, it is written as one private-use
 * character that tells which parameter it is and how it got there.
 */

/** `pasted` by `{{x}}`, `quoted` by `{{quote(x)}}`, or `expanded` by the shell from `$x`. */
const forms = ['pasted', 'quoted', 'expanded'] as const;
export type Form = (typeof forms)[number];

const first = 0xe000;
const anyMark = /[\ue000-\uefff]/g;

/** Text that is known only when the recipe runs, and does not come from a parameter. */
export const unknown = '\uf000';

/** The path of the justfile, and of its folder. */
export const ownFile = '\uf001';
export const ownFolder = '\uf002';

export interface Mark {
  parameter: number;
  form: Form;
}

export function mark(parameter: number, form: Form): string {
  return String.fromCharCode(first + parameter * forms.length + forms.indexOf(form));
}

export function marksIn(text: string): Mark[] {
  return (text.match(anyMark) ?? []).map((character) => {
    const code = character.charCodeAt(0) - first;
    return { parameter: Math.floor(code / forms.length), form: forms[code % forms.length] ?? 'pasted' };
  });
}

export function replaceMarks(text: string, replacement: (parameter: number) => string): string {
  return text.replace(anyMark, (character) => replacement(marksIn(character)[0]?.parameter ?? 0));
}

export function inForm(text: string, form: Form): string {
  return replaceMarks(text, (parameter) => mark(parameter, form));
}

export function isLiteral(text: string): boolean {
  return !/[\ue000-\uf002]/.test(text);
}

/** Text from a justfile, with any character that would read as a mark made plain. */
export function literal(text: string): string {
  return text.replace(/[\ue000-\uf0ff]/g, '_');
}
