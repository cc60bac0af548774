export interface Markup {
  text: string;
  /** The addresses of its scripts, style sheets and images. */
  resources: Set<string>;
  /** The source of its inline scripts, but for modules and data. */
  scripts: Set<string>;
  base?: string;
}

const entities: Record<string, string> = {
  ...{ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ', copy: '©', euro: '€', middot: '·' },
  ...{ ndash: '–', mdash: '—', hellip: '…', lsquo: '‘', rsquo: '’', ldquo: '“', rdquo: '”' },
};

const unseen = /^(?:script|style|template|title|noscript)$/;
const inline = /^(?:a|abbr|b|code|em|i|label|mark|s|small|span|strong|sub|sup|time|u)$/;

function decoded(text: string): string {
  return text.replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(\w{2,8}));/gi, (whole, code?: string, name = '') => {
    if (code) return String.fromCodePoint(Number(`0${code}`));
    return Object.hasOwn(entities, name) ? String(entities[name]) : whole;
  });
}

function attributesOf(source: string): Record<string, string | undefined> {
  const found = source.matchAll(/([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g);
  return Object.fromEntries(
    [...found].map(([, name = '', ...values]) => [name.toLowerCase(), decoded(values.join(''))]),
  );
}

/** Reads a page without running it. Every pattern accepts the end of the text, so none looks back. */
export function readMarkup(html: string): Markup {
  const markup: Markup = { text: '', resources: new Set(), scripts: new Set() };
  const pieces: string[] = [];
  const token =
    /<!--.*?(?:-->|$)|<[!?][^>]*>?|<(\/?)([a-z][\w-]*)((?:=\s*"[^"]*"?|=\s*'[^']*'?|[^>=]+|=){0,1000})>?|[^<][^<&]*|</gis;

  for (let found = token.exec(html); found; found = token.exec(html)) {
    const [whole, closing, tag, source = ''] = found;
    const name = tag?.toLowerCase();

    if (!name) pieces.push(/^<[!?]/.test(whole) ? '' : decoded(whole));
    else if (!inline.test(name)) pieces.push(' ');
    // Each piece that is added to a string, or kept, costs many times its length.
    if (pieces.length > 1_000) markup.text += pieces.splice(0).join('');
    if (!name || closing) continue;

    const { src, href, rel = '', type = '' } = attributesOf(source);
    if (src && (name === 'script' || name === 'img')) markup.resources.add(src);
    if (href && name === 'link' && /stylesheet|modulepreload/i.test(rel)) markup.resources.add(href);
    if (name === 'base') markup.base ??= href;
    if (!unseen.test(name)) continue;

    const end = new RegExp(`</${name}|$`, 'gi');
    end.lastIndex = token.lastIndex;
    const content = html.slice(token.lastIndex, end.exec(html)?.index);

    token.lastIndex += content.length;
    if (name === 'script' && !src && /^$|javascript/i.test(type)) markup.scripts.add(content);
  }
  return { ...markup, text: markup.text + pieces.join('') };
}
