import type { Environment } from './programs.ts';

const secretName =
  /(?:^|_)(?:API_?KEY|KEY|PAT|PASS|PWD?|PSK|AUTH|DSN)(?:_|$)|SSHPASS|WEBHOOK|TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL/i;
const placeName = /^PWD$|_(?:PATH|FILE|DIR|SOCK|HOST|NAME|TYPE|MODE|METHOD)$|(?:AUTH|TOKEN)_URL$/i;
/** AUTH_PROVIDER says something about a secret, but HMAC_SECRET_CALLBACK is one, so the value decides. */
const describingName = /_(?:PROVIDER|CALLBACK|DOMAIN|ISSUER|AUDIENCE|EXPIRY|TTL|ALGORITHM|PREFIX|ENABLED)$/i;
const randomRun = /(?=[a-z]{0,15}\d)[a-z\d]{16}/i;
const passwordInUrl = /:\/\/(?:[^\s:/@]*:([^\s/]+)|([^\s:/@]{16,}))@/;
const tokenInQuery = /[?&](?:[\w-]{0,40}(?:key|token|secret|password)|sig|code)=([^\s&#]+)/gi;

/** Masking a shorter value would garble ordinary output. */
const shortestSecret = 6;

export const mask = '***';

/** A key in base64 may begin with a slash too, but has long runs that are no words. */
function isPath(value: string): boolean {
  return /^(?:~|\.{0,2})(?:\/[\w.@-]+)+$/.test(value) && !/(?![a-z]{12})[A-Za-z\d]{12}/.test(value);
}

function namesSecret(name: string, value: string): boolean {
  if (!secretName.test(name) || placeName.test(name)) return false;
  if (describingName.test(name)) return randomRun.test(value);
  return /PASS|PW/i.test(name) || !isPath(value);
}

/** The values in `env` that look like secrets, longest first. Each line of a long key counts by itself. */
export function secretsIn(env: Environment): string[] {
  const secrets = Object.entries(env).flatMap(([name, value = '']) => [
    ...(namesSecret(name, value) ? value.split(/\r?\n/) : []),
    value.match(passwordInUrl)?.slice(1).join('') ?? '',
    ...[...value.matchAll(tokenInQuery)].map(([, token = '']) => token),
  ]);
  return [...new Set(secrets)]
    .filter(({ length }) => length >= shortestSecret)
    .sort((a, b) => b.length - a.length);
}

export function maskText(text: string, secrets: readonly string[]): string {
  return secrets.reduce((masked, secret) => masked.replaceAll(secret, mask), text);
}

/** Masks secrets in a stream of bytes, also where one is split between chunks. */
export class Masker {
  private readonly secrets: Buffer[];
  private held: Buffer = Buffer.alloc(0);

  constructor(secrets: readonly string[]) {
    this.secrets = secrets.map((secret) => Buffer.from(secret)).sort((a, b) => b.length - a.length);
  }

  /** Returns what is safe to pass on, holding back an end that may be the start of a secret. */
  write(chunk: Buffer): Buffer {
    const bytes = this.held.length > 0 ? Buffer.concat([this.held, chunk]) : chunk;
    let cut = Math.min(bytes.length, ...this.secrets.map((secret) => partialStart(bytes, secret)));

    // The cut must not fall inside a whole secret, whose end may also begin another.
    for (let before = -1; before !== cut; ) {
      before = cut;
      for (const secret of cut < bytes.length ? this.secrets : []) {
        const start = bytes.indexOf(secret, Math.max(0, cut - secret.length + 1));
        if (start !== -1 && start < cut) cut = start;
      }
    }

    this.held = Buffer.from(bytes.subarray(cut));
    return this.masked(bytes.subarray(0, cut));
  }

  end(): Buffer {
    const { held } = this;
    this.held = Buffer.alloc(0);
    return this.masked(held);
  }

  private masked(bytes: Buffer): Buffer {
    const present = this.secrets.filter((secret) => bytes.includes(secret));
    if (present.length === 0) return bytes;

    const secrets = present.map((secret) => secret.toString('latin1'));
    return Buffer.from(maskText(bytes.toString('latin1'), secrets), 'latin1');
  }
}

/** Where `bytes` ends with an unfinished `secret`, or its length if it does not. */
function partialStart(bytes: Buffer, secret: Buffer): number {
  const first = secret[0] ?? 0;
  let start = bytes.indexOf(first, Math.max(0, bytes.length - secret.length + 1));

  for (; start !== -1; start = bytes.indexOf(first, start + 1)) {
    if (secret.compare(bytes, start, bytes.length, 0, bytes.length - start) === 0) return start;
  }
  return bytes.length;
}
