import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { ifPresent, isInside, readText, resolveInside } from '../platform/files.ts';
import { clip } from '../platform/text.ts';
import type { Project } from './project.ts';

export interface MarkdownPrompt {
  name: string;
  description: string;
  /** Each `{{name}}` of the body, and whether it is required; `{{name?}}` is not. */
  placeholders: Map<string, boolean>;
  body: string;
}

const placeholder = /\{\{\s*([A-Za-z][\w-]*)(\??)\s*\}\}/g;

function parsePrompt(name: string, text: string): MarkdownPrompt {
  const [, frontMatter = '', rest = ''] =
    text.replace(/\r\n?/g, '\n').match(/^\s*(?:---[ \t]*\n(.*?)\n---[ \t]*$)?(.*)/ms) ?? [];
  const body = rest.trim();
  const declared = frontMatter.match(
    /^description[ \t]*:(?:[ \t]*[>|][+-]?\n)?[ \t]*(["']?)(.+?)\1[ \t]*$/im,
  )?.[2];

  const placeholders = new Map<string, boolean>();
  for (const [, key = '', optional] of body.matchAll(placeholder))
    placeholders.set(key, placeholders.get(key) || !optional);

  return {
    name,
    description: clip(declared ?? body.match(/[^#\s].*/)?.[0].trim() ?? name, 200),
    placeholders,
    body,
  };
}

/** The prompts that the project keeps as Markdown files, each named for its file. */
export function projectPrompts({ root, settings }: Project): MarkdownPrompt[] {
  return settings.prompts.flatMap((folder) =>
    (ifPresent(() => readdirSync(resolveInside(root, folder))) ?? []).sort().flatMap((file) => {
      const path = join(root, folder, file);
      const text = /\.md$/i.test(file) && isInside(root, path) ? readText(path) : undefined;
      return text ? [parsePrompt(parse(file).name, text)] : [];
    }),
  );
}

/** Values go in once, so one that looks like a placeholder stays text. */
export function fillPrompt({ body }: MarkdownPrompt, values: Record<string, string | undefined>): string {
  return body.replace(placeholder, (_, key: string) => values[key] ?? '');
}
