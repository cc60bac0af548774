import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { unattendedCall } from '../core/call.ts';
import { Project, type Surroundings } from '../core/project.ts';
import { findJust } from '../core/recipes/just.ts';
import { messageOf } from '../platform/errors.ts';
import { git } from '../platform/git.ts';
import { findProgram } from '../platform/programs.ts';
import { validate } from '../platform/validate.ts';
import { clientProblems } from './client-rules.ts';
import { Dispatcher } from './dispatch.ts';
import type { Arguments, Operation, Tool } from './operation.ts';
import { operationsOf } from './operation.ts';
import type { Toolset } from './toolset.ts';

export interface SelfTestReport {
  passed: number;
  failed: number;
  /** Operations whose examples need `just`, when it is not installed. */
  skipped: string[];
  problems: string[];
}

/** All that examples can start, besides `just`. */
const allowedPrograms = ['git', 'sh', 'cat', 'sleep'];

/** The real dispatcher is used, with the user's environment, settings and files out of its reach. */
function scratchSurroundings(folder: string, { env, command, now }: Surroundings): Surroundings {
  const bin = join(folder, 'bin');
  const programs = allowedPrograms.map((name) => [name, findProgram(name, env)]);

  mkdirSync(bin);
  for (const [name, path] of [...programs, ['just', findJust(env, env.FOUNDRY_MCP_JUST)]]) {
    if (name && path) symlinkSync(path, join(bin, name));
  }
  writeFileSync(join(folder, '.gitconfig'), '[user]\nname = Self-test\nemail = self-test@example.invalid\n');

  return { cwd: folder, env: { PATH: bin, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' }, flags: {}, command, now };
}

async function scratchProject(surroundings: Surroundings, files: Record<string, string>): Promise<Project> {
  const root = mkdtempSync(join(surroundings.cwd, 'project-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }

  const project = new Project({
    ...surroundings,
    cwd: root,
    flags: { ...surroundings.flags, root },
    isScratch: true,
  });
  for (const args of [['init'], ['add', '.'], ['commit', '--allow-empty', '-m', 'Start']])
    await git(project, args);
  return project;
}

/** A copy of `tool` that notes every argument that the handler of `operation` reads. */
function watched(tool: Tool, operation: Operation, read: Set<string>): Tool {
  const get = (args: Arguments, key: string | symbol): unknown => {
    if (typeof key === 'string' && !(key in Object.prototype)) read.add(key);
    return Reflect.get(args, key);
  };
  const spy: Operation = {
    ...operation,
    run: (args, context) => operation.run(new Proxy(args, { get }), context),
  };

  return 'actions' in tool ? { ...tool, actions: [spy] } : spy;
}

async function exampleProblems(
  project: Project,
  tool: Tool,
  operation: Operation,
): Promise<string[] | 'skip'> {
  if (operation.examples.length === 0) return ['has no example'];

  const dispatcher = project.use(Dispatcher);
  const read = new Set<string>();
  const subject = watched(tool, operation, read);
  const action = 'actions' in tool ? { action: operation.name } : {};
  const calls: [Tool, Arguments][] = [];

  for (const [name, args] of operation.given ?? []) calls.push([await dispatcher.find(name, 'cli'), args]);
  for (const example of operation.examples) calls.push([subject, { ...action, ...example }]);

  for (const [called, args] of calls) {
    const { data, error } = await dispatcher.run(called, args, unattendedCall());
    const label = `${called.name} ${JSON.stringify(args)}`;
    if (error) return error.code === 'JUST_MISSING' ? 'skip' : [`${label} failed: ${error.prose}`];

    try {
      if (called === subject) validate(operation.output, JSON.parse(JSON.stringify(data)));
    } catch (violation) {
      return [`${label} breaks the output schema: ${messageOf(violation)}`];
    }
  }

  const declared = Object.keys(operation.input.properties);
  return [
    ...[...read]
      .filter((key) => !declared.includes(key))
      .map((key) => `reads ${key}, which its schema lacks`),
    ...declared.filter((key) => !read.has(key)).map((key) => `declares ${key}, but no example has it read`),
  ];
}

/** Checks that every operation's schema, examples and handler agree. */
export async function selfTest(toolsets: Toolset[], host: Surroundings): Promise<SelfTestReport> {
  const problems = clientProblems(toolsets);
  const report: SelfTestReport = { passed: 0, failed: problems.length, skipped: [], problems };
  const files = Object.assign({}, ...toolsets.map(({ sampleFiles }) => sampleFiles));
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'foundry-self-test-')));

  try {
    const surroundings = scratchSurroundings(folder, host);

    for (const tool of toolsets.flatMap(({ tools, commands = [] }) => [...tools, ...commands])) {
      for (const operation of operationsOf(tool)) {
        const name = tool === operation ? tool.name : `${tool.name} ${operation.name}`;
        const project = await scratchProject(
          { ...surroundings, flags: operation.givenSettings ?? {} },
          files,
        );
        const found = await exampleProblems(project, tool, operation).finally(() => project.close());

        if (found === 'skip') report.skipped.push(name);
        else {
          report[found.length === 0 ? 'passed' : 'failed']++;
          problems.push(...found.map((problem) => `${name}: ${problem}`));
        }
      }
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return report;
}
