import { lstatSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FoundryError } from '../../platform/errors.ts';
import { ifPresent, isFile, readText } from '../../platform/files.ts';
import { isRepository, tryGit } from '../../platform/git.ts';
import { isPlainWord, secretsIn } from '../../platform/secrets.ts';
import { clip } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { parseDotenv } from '../recipes/dotenv.ts';
import { placesOf, within } from './planned-files.ts';

const credentialFiles = [
  /(?:^|\/)\.env(?:rc|[._-][^/]*)?$/i,
  /\.(?:env|pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|keytab|ovpn|kubeconfig|tfvars(?:\.json)?|tfstate)$/i,
  /(?:^|\/)id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*$/i,
  /(?:^|\/)\.(?:npmrc|yarnrc\.yml|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|dev\.vars)$/i,
  /(?:^|\/)(?:[._]netrc|\.(?:s3cfg|boto|vault-token|dockercfg)|\.?credentials|\.?secrets|kubeconfig)$/i,
  /(?:^|[/.])(?:credentials|secrets?)(?:\.[\w-]+)?\.(?:json|ya?ml|toml|ini|txt|properties)$/i,
  /(?:^|\/)(?:service[-_]account|client[-_]secret)[^/]*\.(?:json|ya?ml|toml|ini|txt|properties)$/i,
  /(?:^|\/)\.(?:ssh|aws|gnupg|kube|secrets)\/|(?:^|\/)\.docker\/config\.json$/i,
];
const backupEnding = /(?:~|\.(?:bak|backup|old|orig|save))$/i;
const specimen = /\.(?:example|sample|template|dist)(?:\.(?:json|ya?ml|toml|ini))?$/i;

function holdsCredentials(path: string): boolean {
  const original = path.replace(backupEnding, '');
  return !specimen.test(original) && credentialFiles.some((name) => name.test(original));
}

/**
 * The secrets in the project's dotenv files, which code and notes may repeat.
 * A plain word, such as the password `postgres`, stays: masking it would garble the code.
 */
export function dotenvSecrets({ root, env }: Project): string[] {
  return readdirSync(root)
    .filter((name) => name.includes('.env') && holdsCredentials(name) && isFile(join(root, name)))
    .flatMap((name) => secretsIn(parseDotenv(readText(join(root, name)) ?? '', env)))
    .filter((secret) => !isPlainWord(secret))
    .sort((a, b) => b.length - a.length);
}

/** Git's own listing leaves in a file that is ignored but was committed all the same. */
async function ignoredAmong(project: Project, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0 || !isRepository(project)) return new Set();

  // Git will not judge a path whose folder has become a link, so such a one counts as ignored.
  const isLink = (folder: string): boolean =>
    ifPresent(() => lstatSync(join(project.root, folder)))?.isSymbolicLink() === true;
  const isBeyondLink = within([...new Set(paths.flatMap((path) => placesOf(path).slice(1)))].filter(isLink));
  const unjudged = new Set(paths.filter((path) => isBeyondLink(dirname(path))));

  const input = paths
    .filter((path) => !unjudged.has(path))
    .map((path) => `./${path}\0`)
    .join('');
  const args = ['check-ignore', '--no-index', '--stdin', '-z'];
  const { exitCode, stdout, stderr } = await tryGit(project, args, { input });
  if (exitCode <= 1)
    return new Set([...stdout.split('\0').map((path) => path.slice('./'.length)), ...unjudged]);

  const message = `git cannot say which files are ignored, so nothing was sent: ${clip(stderr.trim(), 500)}`;
  throw new FoundryError('UNAVAILABLE', message, 'Fix what git reports, then retry.');
}

/** The paths that are never sent: ignored files, and files of credentials. */
export async function withheldAmong(project: Project, paths: string[]): Promise<Set<string>> {
  const ignored = await ignoredAmong(project, paths);
  return new Set(paths.filter((path) => ignored.has(path) || holdsCredentials(path)));
}
