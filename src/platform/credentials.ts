import { mask } from './secrets.ts';

/* Text that is plainly a credential. A false alarm refuses a user's work, so each rule asks for much. */

export interface Credential {
  /** For messages, such as "a GitHub token". */
  kind: string;
  start: number;
  end: number;
}

interface Rule {
  kind: string;
  /** Its last group, if it has one, is the secret. */
  pattern: RegExp;
  isReal?: (secret: string) => boolean;
}

const placeholder = /example|placeholder|your[-_]|redacted|dummy|x{6}|\*{3}|\.{3}|…/i;
const standIn =
  /^[$<{%[(]|^(?:pass(?:word|wd)?|pwd?|secret|token|changeme|test|postgres|root|admin|guest|user)$/i;

/** Lower-case words that say what belongs in their place, such as `my-secret-pw`. */
const selfNaming = /^(?=[a-z_-]+$).*(?:passw|pass$|pwd?$|secret|token|oauth)/;

/** Called a key or a token, but made to be published: Stripe's browser keys and blockchain addresses. */
const published = /^(?:pk_(?:live|test)_|0x[\da-f]{40}$)/i;

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

/** How long the words and numbers of a run are: about 2 by chance, and over 4 in `generateSha256Token`. */
function pieceLength(run: string): number {
  return run.length / countOf(/[A-Z]?[a-z]+|[A-Z]|\d+/g, run);
}

function isIdentifier(run: string): boolean {
  return /[A-Z][a-z]{4}/.test(run) && pieceLength(run) >= 3;
}

/** Whether a run of letters and digits is no word, name or version. */
function isNoise(run: string): boolean {
  if (countOf(/\d+/g, run) >= 2) return !isIdentifier(run);

  const words = countOf(/[A-Z](?=[a-z]?[aeiou])[a-z]{3}/g, run);
  return words < 2 && countOf(/[a-z][A-Z]/g, run) >= 3 && pieceLength(run) < 2.5;
}

function looksRandom(secret: string): boolean {
  return (secret.match(/[A-Za-z\d]{12,}/g) ?? []).some(isNoise);
}

/** A name, then its value, as prose, Markdown, JSON, YAML and code give them. The value is a group. */
function assignment(name: RegExp, value: RegExp): RegExp {
  const between = /["'`*]{0,3}(?:[ \t]{0,20}(?::=|=>|[:=])(?:\*\*)?[ \t]{0,20}| is )["'`]?/;
  return new RegExp(`(?:${name.source})${between.source}${value.source}`, 'dgi');
}

const hasDigit = (secret: string): boolean => /\d/.test(secret);

const rules: Rule[] = [
  {
    kind: 'a private key',
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s+"'-]|\\[nr]|[\w-]{1,20}: [^\n]{0,80}\n){0,40}[A-Za-z\d+/]{16}(?:[A-Za-z\d+/=\s]|\\[nr]|(?<=\n)-(?!-)){0,20000}/dg,
  },
  { kind: 'an AWS access key', pattern: /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/dg },
  { kind: 'a GitHub token', pattern: /\b(?:gh[pousr]_[A-Za-z\d]{30,255}|github_pat_\w{40,255})/dg },
  { kind: 'a GitLab token', pattern: /\bglpat-[\w-]{20,255}/dg },
  {
    kind: 'an API key',
    pattern: /(?<![\w-])sk-(?:ant|proj|svcacct|or)-[\w-]{20,255}/dg,
    isReal: (key) => /[A-Z\d]/.test(key),
  },
  {
    kind: 'an API key',
    pattern: /(?<![\w-])(?:sk-|xai-|gsk_|hf_|npm_)[A-Za-z\d]{30,255}/dg,
    isReal: hasDigit,
  },
  { kind: 'a Google API key', pattern: /\bAIza[\w-]{35}/dg },
  { kind: 'a Slack token', pattern: /\bxox[abeprs]-\d[A-Za-z\d-]{15,255}/dg },
  { kind: 'a Slack webhook', pattern: /hooks\.slack\.com\/services\/T\w{6,15}\/B\w{6,15}\/(\w{20,40})/dg },
  { kind: 'a Stripe key', pattern: /\b(?:[sr]k_live|whsec)_[A-Za-z\d]{16,255}/dg },
  {
    kind: 'a cloud access key',
    pattern: assignment(/secret[_ -]?access[_ -]?key|accountkey/, /([a-z\d+/]{40,100}={0,2})(?![\w(])/),
    isReal: (key) => !isIdentifier(key),
  },
  { kind: 'a PyPI token', pattern: /\bpypi-AgE[\w-]{40,500}/dg },
  { kind: 'a JSON Web Token', pattern: /(?<![\w-])eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{16,2000}/dg },
  {
    kind: 'a password in a URL',
    // Not a port before a query, an image's tag before its digest, or the user's name said again.
    pattern:
      /:\/\/(?!(?<user>[^\s:/@]{1,100}):\k<user>@)[^\s:/@]{0,100}:(?!\d{2,5}[?#,])([^\s/@]{6,200})@(?!sha256:)[\w[]/dg,
    isReal: (password) =>
      !standIn.test(password) && !selfNaming.test(password) && !/^[A-Z_]+$/.test(password),
  },
  {
    kind: 'an authorization header',
    pattern: /\b(?:Bearer|Basic) ([\w+/=.~-]{20,2000})/dg,
    isReal: looksRandom,
  },
  {
    kind: 'a secret value',
    pattern: assignment(
      /(?:api|secret|access|private)[_ -]?key|secret|token/,
      /([\w+/=-]{16,500})(?![\w(]|\.\w)/,
    ),
    isReal: (value) => looksRandom(value) && !published.test(value),
  },
  {
    kind: 'a password',
    pattern: assignment(/passw(?:or)?d/, /([\w+/=-]{12,500})(?![\w(]|\.\w)/),
    isReal: looksRandom,
  },
  {
    kind: 'a password',
    pattern: assignment(/passw(?:or)?d/, /(?!\*)([\w!@#$%^&*+-]{8,100})(?=["'`\s,;]|\.?$|\.\s)/),
    isReal: (password) =>
      !standIn.test(password) && [/[a-z]/, /[A-Z]/, /\d/, /[!@#$%^&*]/].every((kind) => kind.test(password)),
  },
];

/** Every credential in `text`, in order. They may overlap. */
export function credentialsIn(text: string): Credential[] {
  const found: Credential[] = [];

  for (const { kind, pattern, isReal } of rules) {
    if (text.search(pattern) === -1) continue;

    for (const match of text.matchAll(pattern)) {
      const [start, end] = match.indices?.at(-1) ?? [0, 0];
      const secret = text.slice(start, end);
      if (!placeholder.test(secret.slice(0, 100)) && isReal?.(secret) !== false)
        found.push({ kind, start, end });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}

export function maskCredentials(text: string): string {
  let masked = '';
  let position = 0;

  for (const { start, end } of credentialsIn(text)) {
    if (start >= position) masked += text.slice(position, start) + mask;
    position = Math.max(position, end);
  }
  return masked + text.slice(position);
}
