import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Environment, findProgram } from '../../platform/programs.ts';
import { clip } from '../../platform/text.ts';
import { type Isolation, runSandboxed } from './run.ts';

/** Prints each promise of the sandbox that does not hold, or that all do. */
const probe = `
const fs = require('node:fs');
const [outside, port] = process.argv.slice(1);
const works = (step) => { try { step(); return true; } catch { return false; } };
const faults = [
  !works(() => fs.writeFileSync('written', '')) && 'the workspace cannot be written',
  works(() => fs.writeFileSync('.git/config', '')) && 'git settings can be written',
  works(() => fs.readFileSync(outside)) && 'files outside the workspace can be read',
  works(() => fs.truncateSync(outside)) && 'files outside the workspace can be written',
];
const end = (fault) => {
  console.log([...faults, fault].filter(Boolean).join(', ') || 'isolated');
  process.exit();
};
require('node:net').connect(Number(port), '127.0.0.1', () => end('the network is open')).on('error', () => end());`;

/** Tries the sandbox on a scratch folder and a listener of our own. Returns what went wrong, if anything. */
async function faultOf(isolation: Isolation, env: Environment): Promise<string | undefined> {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'foundry-probe-')));
  const listener = createServer((socket) => socket.destroy());

  try {
    const [workspace, outside] = [join(folder, 'workspace'), join(folder, 'outside')];
    mkdirSync(join(workspace, '.git'), { recursive: true });
    writeFileSync(outside, '');
    await once(listener.listen(0, '127.0.0.1'), 'listening');

    const { port } = listener.address() as AddressInfo;
    const chunks: Buffer[] = [];
    const argv = [process.execPath, '-e', probe, outside, String(port)];
    await runSandboxed({ isolation, workspace, env }, argv, {
      onOutput: (chunk) => chunks.push(chunk),
      timeout: 20,
    });

    const said = Buffer.concat(chunks).toString().trim();
    return /^isolated$/m.test(said) ? undefined : clip(said, 300) || 'a trial run gave no answer';
  } finally {
    listener.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The isolation that really works here. An installed program is not enough: containers often forbid it. */
export async function measureIsolation(env: Environment, platform = process.platform): Promise<Isolation> {
  const [mode, name] =
    platform === 'darwin' ? (['sandbox-exec', 'sandbox-exec'] as const) : (['bubblewrap', 'bwrap'] as const);

  const program = findProgram(name, env);
  if (!program) return { mode: 'none', reason: `${mode} is not installed: there is no ${name} on PATH.` };

  const isolation = { mode, program, reason: `A trial run under ${program} was isolated.` };
  const fault = await faultOf(isolation, env);
  return fault ? { mode: 'none', reason: `${program} does not isolate here: ${fault}` } : isolation;
}
