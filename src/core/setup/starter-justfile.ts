import { groupBy } from '../../platform/collections.ts';
import { resolveInside } from '../../platform/files.ts';
import { replaceFile } from '../../platform/replace-file.ts';
import { dangerousCommands } from '../gate/vocabulary.ts';
import type { Project } from '../project.ts';
import { justfileIn } from '../recipes/sources.ts';
import { buildSystems } from './build-systems.ts';
import { ignoreOutput } from './ignore-output.ts';
import { filesOf, type Step } from './systems/step.ts';

/** Two languages each have tests to run, but a Makefile beside another runner nearly always wraps it. */
function recipeName({ recipe, command }: Step, all: Step[]): string {
  const isShared = recipe === 'test' && all.filter((step) => step.recipe === recipe).length > 1;
  return isShared && /^make (?:test|check)$/.test(command) ? 'make-test' : recipe.replace(/[^\w-]+/g, '-');
}

function recipeText(name: string, steps: Step[]): string {
  const isDangerous = steps.some(({ hidden = '' }) =>
    dangerousCommands.some((pattern) => pattern.test(hidden)),
  );

  // Arguments meant for one tool would confuse another.
  const passing = steps.length === 1 ? steps[0]?.passing : undefined;
  const lines = [...new Set(steps.map(({ command }) => `    ${command}${passing ?? ''}`))];
  const heading = [
    `${name}${passing ? ' *args' : ''}:`,
    ...new Set(steps.flatMap(({ needs }) => needs ?? [])),
  ];
  return [...(isDangerous ? ['[confirm]'] : []), heading.join(' '), ...lines].join('\n');
}

/** Writes a justfile from the project's build files if it has none, and says what it did. */
export async function writeStarterJustfile(project: Project): Promise<string[]> {
  const { root } = project;
  if (justfileIn(root)) return [];

  const found = buildSystems
    .map((system) => ({ ...system, steps: system.steps(filesOf(root)) }))
    .filter(({ steps }) => steps.length > 0)
    .filter(
      ({ family }, index, all) => !family || all.findIndex((other) => other.family === family) === index,
    );

  const all = found.flatMap(({ steps }) => steps);
  const recipes = groupBy(all, (step) => recipeName(step, all));

  const blocks = [
    '# Recipes named build, test, lint, coverage and flash take those roles in Foundry.\nset positional-arguments',
    '_default:\n    @just --list',
    ...[...recipes].map(([name, steps]) => recipeText(name, steps)),
  ];
  replaceFile(resolveInside(root, 'justfile'), `${blocks.join('\n\n')}\n`);

  if (found.length === 0)
    return [
      'Wrote a justfile with no recipes, having found no build system that Foundry knows. Add build and test.',
    ];

  const outputs = [
    ...found.flatMap(({ output }) => output ?? []),
    ...all.flatMap((step) => step.outputs ?? []),
  ];
  const listed = [...recipes.keys()].filter((name) => !name.startsWith('_'));
  return [
    `Wrote a justfile from ${found.map(({ name }) => name).join(', ')}: ${listed.join(', ')}.`,
    ...all.flatMap(({ note }) => note ?? []),
    ...(await ignoreOutput(project, [...new Set(outputs)])),
  ];
}
