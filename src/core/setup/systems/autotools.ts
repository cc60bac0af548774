import { join } from 'node:path';
import { type Files, firstPresent, type Step } from './step.ts';

/** What autoreconf copies into the auxiliary folder, by the macro that asks for it. */
const auxiliaryFiles: [RegExp, string[]][] = [
  [/AM_INIT_AUTOMAKE/, ['compile', 'depcomp', 'install-sh', 'missing', 'test-driver']],
  [/AC_CANONICAL_|LT_INIT|_PROG_LIBTOOL/, ['config.guess', 'config.sub']],
  [/LT_INIT|_PROG_LIBTOOL/, ['ltmain.sh']],
  [/AM_PROG_AR/, ['ar-lib']],
  [/_PROG_(?:YACC|LEX)/, ['ylwrap']],
  [/AM_PATH_PYTHON/, ['py-compile']],
];

const libtoolMacros = ['libtool.m4', 'ltoptions.m4', 'ltsugar.m4', 'ltversion.m4', 'lt~obsolete.m4'];

/** What autoreconf writes among the sources, wherever the build is. */
function generatedFiles(configure: string, makefile: string): string[] {
  const argumentOf = (macro: string): string | undefined =>
    configure.match(new RegExp(`^[ \\t]*${macro}\\([[\\s]*([\\w./-]+)`, 'm'))?.[1];
  const within = (folder: string | undefined, names: string[]): string[] =>
    folder === undefined ? [] : names.map((name) => join('/', folder, name));

  const header = argumentOf('A[CM]_CONFIG_HEADERS?');
  const auxiliary = auxiliaryFiles.flatMap(([macro, names]) => (macro.test(configure) ? names : []));
  const macroFolder =
    argumentOf('AC_CONFIG_MACRO_DIRS?') ?? makefile.match(/^ACLOCAL_AMFLAGS.*?-I ?([\w./-]+)/m)?.[1];
  const isForeign = /\bforeign\b/.test(configure + makefile);

  return [
    'Makefile.in',
    ...within('.', [
      'aclocal.m4',
      'autom4te.cache/',
      'configure',
      'configure~',
      ...(isForeign ? [] : ['INSTALL']),
    ]),
    ...within('.', header ? [`${header}.in`, `${header}.in~`] : []),
    ...within(argumentOf('AC_CONFIG_AUX_DIR') ?? '.', auxiliary),
    ...within(macroFolder, auxiliary.includes('ltmain.sh') ? libtoolMacros : []),
  ];
}

/** Builds in a folder of its own, since the programs of a build among the sources have no pattern to ignore them by. */
export function autotoolsSteps(files: Files): Step[] {
  const { read, list } = files;
  const [configure, makefile] = [read('configure.ac') ?? read('configure.in'), read('Makefile.am')];
  if (configure === undefined || makefile === undefined) return [];

  const script = firstPresent(files, ['bootstrap', 'bootstrap.sh', 'autogen.sh']);
  const generate = script ? `NOCONFIGURE=1 ./${script}` : 'autoreconf --install';
  const folder = list('build').length === 0 || list('build').includes('config.status') ? 'build' : '_build';

  // Once the sources are configured in place, configure refuses any other folder.
  const make = `make -C "$(test -f config.status && echo . || echo ${folder})"`;
  const note = list('.').includes('config.status')
    ? `The sources are configured in place, so the recipes build there, and a check fails if it leaves a file that git does not ignore. After make distclean they build in ${folder}/.`
    : undefined;
  const needs = '_configure';

  return [
    { recipe: 'build', command: make, needs, note },
    { recipe: 'test', command: `${make} check VERBOSE=1`, needs },
    {
      recipe: needs,
      command: `test -f configure && test -f Makefile.in || ${generate}`,
      outputs: generatedFiles(configure, makefile),
    },
    {
      recipe: needs,
      command: `test -f config.status || test -f ${folder}/Makefile || (mkdir -p ${folder} && cd ${folder} && ../configure)`,
      outputs: [`/${folder}/`],
    },
  ];
}
