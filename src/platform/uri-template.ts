import { escapeRegExp } from './text.ts';

/** The variables of `uri` under a template with `{segment}` and `{+path}` parts; undefined if it does not fit. */
export function matchTemplate(template: string, uri: string): Record<string, string> | undefined {
  const pattern = escapeRegExp(template).replace(
    /\\\{(\\\+)?(\w+)\\\}/g,
    (_, isPath, name) => `(?<${name}>${isPath ? '.+' : '[^/]+'})`,
  );
  const found = uri.match(`^${pattern}$`);
  if (!found) return undefined;

  try {
    const entries = Object.entries(found.groups ?? {});
    return Object.fromEntries(entries.map(([name, value]) => [name, decodeURIComponent(value)]));
  } catch {
    return undefined;
  }
}
