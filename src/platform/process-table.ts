import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { systemCode } from './errors.ts';

const hasProc = process.platform === 'linux';

interface ProcessEntry {
  pid: number;
  ended: boolean;
  parent: number;
  session: number;
  started: string;
}

function entryOf(pid: number): ProcessEntry | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return {
      pid,
      ended: fields[0] === 'Z' || fields[0] === 'X',
      parent: Number(fields[1]),
      session: Number(fields[3]),
      started: fields[19] ?? '',
    };
  } catch {
    return undefined;
  }
}

/** Where this process's id means something: containers that share a folder do not share ids. */
function place(): string {
  const name = hasProc ? readlinkSync('/proc/self/ns/pid') + hostname() : hostname();
  return name.replace(/[^A-Za-z0-9]/g, '');
}

/** Names a process in a way that a later process with the same id does not match. Safe in a file name. */
export function processIdentity(pid = process.pid): string {
  return `${pid}-${entryOf(pid)?.started ?? 0}-${place()}`;
}

/** Whether the process of a `processIdentity` still runs; undefined when that cannot be told from here. */
export function isRunning(identity: string): boolean | undefined {
  const [pid, started, where] = identity.split('-');
  if (where !== place()) return undefined;

  const entry = entryOf(Number(pid));
  if (entry) return !entry.ended && entry.started === started;

  // Without its start time, a process with that id may be another one.
  return sendSignal(Number(pid), 0) ? undefined : false;
}

/** Signals a process, or a group when `pid` is negative. False when there is none. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}

/** What a session leader started, including processes that left its group or its session. Linux only. */
export function descendantsOf(leader: number): number[] {
  if (!hasProc) return [];

  const entries = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => entryOf(Number(name)) ?? []);
  const found = new Set(entries.filter(({ session }) => session === leader).map(({ pid }) => pid));

  for (const ancestor of found) {
    for (const { pid, parent } of entries) if (parent === ancestor) found.add(pid);
  }
  return [...found];
}
