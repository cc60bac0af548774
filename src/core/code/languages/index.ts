import type { Language } from '../scanner/language.ts';
import { c } from './c.ts';
import { go } from './go.ts';
import { javascript, typescript, typescriptStub } from './javascript.ts';
import { python, pythonStub } from './python.ts';
import { rust } from './rust.ts';

const byExtension = new Map(
  [c, go, javascript, typescript, python, pythonStub, rust].flatMap((language) =>
    language.extensions.map((extension) => [extension, language] as const),
  ),
);

export const languageNames = 'C, C++, TypeScript, JavaScript, Python, Go and Rust';

export function languageOf(path: string): Language | undefined {
  const dot = path.lastIndexOf('.');
  const language = dot < 0 ? undefined : byExtension.get(path.slice(dot + 1).toLowerCase());
  return language === typescript && path.endsWith('.d', dot) ? typescriptStub : language;
}
