import { FoundryError } from '../platform/errors.ts';
import { quoted } from '../platform/text.ts';
import icon from './page/icon.svg?bundled';
import html from './page/index.html?bundled';
import script from './page/main.ts?bundled';
import styles from './page/styles/index.css?bundled';
import type { Answer } from './route.ts';

const files: Record<string, [text: string, type: string]> = {
  '/': [html, 'text/html'],
  '/page.js': [script, 'text/javascript'],
  '/page.css': [styles, 'text/css'],
  '/icon.svg': [icon, 'image/svg+xml'],
};

export function pageFile(path: string): Answer {
  const [text, type] = files[path] ?? [];
  if (text) return { bytes: Buffer.from(text), type: `${type}; charset=utf-8` };

  throw new FoundryError(
    'NOT_FOUND',
    `There is no ${quoted(path)}.`,
    'The page is at /, and the API under /api.',
  );
}
