import { execFileSync } from 'node:child_process';

export interface Tag {
  name: string;
  path: string;
  line: number;
  kind: string;
}

/** Every tag of Universal Ctags in the files under `root`. */
export function tagsOf(root: string, language: string, paths: string[]): Tag[] {
  const flags = ['--output-format=json', '--fields=+n', '--sort=no', '--extras=-{anonymous}'];
  const output = execFileSync(
    'ctags-universal',
    [...flags, `--language-force=${language}`, '-L', '-', '-f', '-'],
    {
      cwd: root,
      input: paths.join('\n'),
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
      stdio: 'pipe',
    },
  );
  return output.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
}

/** Ctags makes up names for functions that have none, and those cannot be asked for. */
export function isNamedFunction(language: string, { kind, name }: Tag): boolean {
  const kinds =
    language === 'Python' ? /^(?:function|member)$/ : /^(?:func|function|method|generator|getter|setter)$/;
  return kinds.test(kind) && !/^(?:AnonymousFunction|anonymousFunction|__anon)/.test(name);
}
