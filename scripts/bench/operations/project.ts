import type { SampleCall } from '../../../src/tools/operation.ts';
import { Repository } from '../../../tests/support/repository.ts';
import { generatedGraph } from '../memory-inputs.ts';

/** What a project of the usual size holds, besides the samples that the examples name. */
const usual = { sources: 500, apps: 50, entities: 500, tasks: 200, finishedSpecs: 10 };

export type Size = typeof usual;

export function timesUsual(factor: number): Size {
  return Object.fromEntries(Object.entries(usual).map(([name, count]) => [name, count * factor])) as Size;
}

function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

/** Each module calls the one before, and one in fifty calls the function that the examples ask about. */
function source(index: number): string {
  const steps = range(10).map(
    (step) =>
      `int step_${index}_${step}(int value) {\n  return step_${Math.max(0, index - 1)}_${step}(value) + 1;\n}\n`,
  );
  return [...steps, index % 50 === 0 ? `void signal_${index}(void) { toggle(); }\n` : ''].join('\n');
}

function filesOf({ sources, apps }: Size, samples: Record<string, string>): Record<string, string> {
  const files = { ...samples };

  for (const index of range(sources)) files[`lib/part-${index % 40}/module-${index}.c`] = source(index);
  for (const index of range(apps)) {
    files.justfile += `\n# Step ${index}\nstep-${index} mode="debug":\n    make -C apps/app-${index} MODE={{mode}}\n`;
    files[`apps/app-${index}/Makefile`] = 'all:\n';
    files[`apps/app-${index}/main.c`] =
      `/** @brief App ${index}. */\nvoid run(void) { step_${index}_0(1); }\n`;
    files[`docs/page-${index}.md`] =
      `# Board ${index}\n\n${`Pin ${index} drives an LED through a resistor. `.repeat(40)}\n`;
    files[`tests/test_app_${index}.c`] = `void test_app_${index}(void) { step_${index}_1(1); }\n`;
  }
  return files;
}

function phasesOf(tasks: number): object[] {
  const task = (index: number): object => ({
    title: `Handle case ${index}`,
    description: 'Accept the input, and report a position when it is malformed.',
    acceptance_criteria: ['The fixture parses, and its broken twin is refused.'],
  });
  return range(tasks / 20).map((phase) => ({ title: `Stage ${phase}`, tasks: range(20).map(task) }));
}

/** A call that prepares an example. If it writes a plan, the plan gains this size's tasks. */
export function grown([tool, args]: SampleCall, { tasks }: Size): SampleCall {
  if (!Array.isArray(args.phases)) return [tool, args];
  return [tool, { ...args, phases: [...args.phases, ...phasesOf(tasks)] }];
}

/** A repository with all of it committed, so that git can restore it. No agent CLI is on its PATH. */
export async function projectOf(size: Size, samples: Record<string, string>): Promise<Repository> {
  const repo = new Repository({
    ...filesOf(size, samples),
    'graph.jsonl': generatedGraph(size.entities).file,
  });
  repo.env.PATH = repo.bin;

  const { code, stdout } = await repo.cli(['memory', 'import', 'graph.jsonl']);
  if (code !== 0) throw new Error(stdout);

  const foundry = await repo.connect();
  for (const index of range(size.finishedSpecs)) {
    const { spec_id } = await foundry.call('spec', {
      action: 'create',
      name: `Old ${index}`,
      phases: phasesOf(20),
    });
    await foundry.call('lifecycle', { action: 'archive', spec_id });
  }
  await foundry.close();

  repo.git('rm', 'graph.jsonl');
  repo.commit('Fill');
  return repo;
}

export function restore(repo: Repository): void {
  repo.git('reset', '--hard');
  repo.git('clean', '-ffdx');
}
