import { join } from 'node:path';
import { isInside, readText } from '../../../platform/files.ts';

const makefile = /(?:^|\/)(?:gnu)?makefile$|\.mk$/i;
const rule = /^([\w/][^:=\n]*):(?!=)(.*)\n((?:\t.*\n?)*)/gm;
const makeCall = /(?:\bg?make\b|\$\(MAKE\))([^;&|\n]*)/g;

function wordsOf(text = ''): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** What make runs when `script` calls it. Other targets are left out: `run` starts the code under repair. */
export function makeCommands(root: string, script: string, tracked: Set<string>): string[] {
  const calls = [...script.matchAll(makeCall)].map(([, args]) => wordsOf(args));
  if (calls.length === 0) return [];

  const rules = [...tracked]
    .filter((path) => makefile.test(path) && isInside(root, path))
    .flatMap((path) => [...[...(readText(join(root, path)) ?? '').matchAll(rule)].entries()]);
  const goals = new Set(calls.flat());
  const usesDefault = calls.some((words) => words.every((word) => /^-|=|^\d+$/.test(word)));
  const commands: string[] = [];

  for (const [index, [, targets]] of rules) {
    if (usesDefault && index === 0) goals.add(wordsOf(targets)[0] ?? '');
  }
  for (const goal of goals) {
    for (const [, [, targets, needs, body = '']] of rules) {
      if (!wordsOf(targets).includes(goal)) continue;

      for (const need of wordsOf(needs)) goals.add(need);
      commands.push(body.replace(/^\t[@+-]*/gm, ''));
    }
  }
  return commands;
}
