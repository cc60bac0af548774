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

/** Whether a file is named like one of credentials, or like a backup of one. */
export function holdsCredentials(path: string): boolean {
  const original = path.replace(backupEnding, '');
  return !specimen.test(original) && credentialFiles.some((name) => name.test(original));
}
