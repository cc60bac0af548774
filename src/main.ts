#!/usr/bin/env node
import { splitGlobalFlags } from './cli/global-flags.ts';
import { Project } from './core/project.ts';
import { checkerFlag } from './core/web-checks/plan.ts';
import { toFoundryError } from './platform/errors.ts';
import { serveStdio } from './server/stdio.ts';

async function openWarRoom(project: Project, words: string[], stopped: Promise<string>): Promise<void> {
  const { warRoomCommand } = await import('./war-room/options.ts');
  if (words.includes('--help') || words[0] === '-h') {
    const { operationHelp } = await import('./cli/help.ts');
    console.log(operationHelp('ui', warRoomCommand));
    return;
  }

  const { argumentsFrom } = await import('./cli/arguments.ts');
  const { serveWarRoom } = await import('./war-room/command.ts');
  await serveWarRoom(project, argumentsFrom(words, warRoomCommand.input.properties), stopped);
}

async function main(): Promise<number> {
  const [node = '', entry = '', ...argv] = process.argv;

  // Not one of `detachedJobs`: in the sandbox there is no project, and SIGTERM must end it at once.
  if (argv[0] === checkerFlag) {
    const { runChecker } = await import('./core/web-checks/checker.ts');
    return runChecker(JSON.parse(argv[1] ?? ''));
  }

  const { flags, rest } = splitGlobalFlags(argv);
  const command = [node, ...process.execArgv, entry];
  const project = new Project({ cwd: process.cwd(), env: { ...process.env }, flags, command, now: Date.now });

  const stopped = new Promise<string>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });

  if (rest.length === 0) {
    await serveStdio(project, stopped);
    return 0;
  }

  if (rest[0] === 'ui') {
    await openWarRoom(project, rest.slice(1), stopped);
    return 0;
  }

  const { runCommand } = await import('./cli/run.ts');
  const { text, succeeded } = await runCommand(project, rest, stopped);

  // The reader may be gone, as with `| head`.
  process.stdout.on('error', () => {});
  await new Promise((resolve) => process.stdout.write(text && `${text}\n`, resolve));
  return succeeded ? 0 : 1;
}

main().then(process.exit, (error: unknown) => {
  console.error(toFoundryError(error).prose);
  process.exit(2);
});
