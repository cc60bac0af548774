import { type Files, plain, type Step } from './step.ts';

const notBuilding = /^(?:help|usage|list|info|test|check|lint|clean|install|flash|init|setup)$/;

/** Plain `make` runs the default goal, which often prints help, or is another name for one that does. */
function makeBuild(text: string): Record<string, string> {
  const named = text.match(/^\.DEFAULT_GOAL\s*[:?]?=\s*(\S+)/m);
  const first = text.match(/^([^\s.#:=][^:=\n]*):(?!:?=)[ \t]*(?:([\w-]+)[ \t]*$(?!\n\t))?/m);
  const goals = (named ?? first ?? []).slice(1);

  if (!goals.some((goal = '') => notBuilding.test(goal.trim()))) return { build: 'make' };
  return !goals.includes('all') && /^all[ \t]*:/m.test(text) ? { build: 'make all' } : {};
}

const usualTargets = ['build', 'test', 'check', 'lint', 'coverage', 'clean', 'flash'];
const generatorMark = /^#.*(?:generated (?:by|from)|auto(?:matically |-)?generated|do not edit)/im;

function phonyTargets(text: string): string[] {
  const lists = [...text.replaceAll('\\\n', ' ').matchAll(/^\.PHONY\s*:(.*)/gm)];
  return lists.flatMap(([, names = '']) => names.split(/\s+/));
}

export function makeSteps({ read }: Files): Step[] {
  const text = (read('GNUmakefile') ?? read('makefile') ?? read('Makefile'))?.replaceAll('\r\n', '\n');
  if (text === undefined) return [];

  // A generator adds dozens of targets for its own use.
  const isGenerated = generatorMark.test(text.slice(0, 300));
  const wanted = [...usualTargets, ...(isGenerated ? [] : phonyTargets(text))];
  const rules = [...text.matchAll(/^([A-Za-z][\w-]*)[ \t]*:(?!:?=)(.*)((?:\n\t.*)*)/gm)]
    .map(([, name = '', needs = '', body = '']) => ({ name, needs: needs.match(/[\w-]+/g)?.join(' '), body }))
    .filter(({ name }) => wanted.includes(name) && name !== 'all');

  const has = (target: string): boolean => rules.some(({ name }) => name === target);
  const isAlias = (target: string, other: string): boolean =>
    rules.some(({ name, needs, body }) => name === target && needs === other && !body);

  // By GNU convention, `check` runs the tests. Beside a `test` that does the same, it would be a second gate.
  const repeats = has('test') && (isGenerated || isAlias('check', 'test') || isAlias('test', 'check'));
  const checkBody = rules.find(({ name }) => repeats && name === 'check')?.body ?? '';
  const steps = rules
    .filter(({ name }) => !(repeats && name === 'check'))
    .map(({ name, body }) => ({
      recipe: name === 'check' && !has('test') ? 'test' : name,
      command: `make ${name}`,
      hidden: name === 'test' ? body + checkBody : body,
    }));

  return [...(has('build') ? [] : plain(makeBuild(text))), ...steps];
}
