import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { LineSplitter } from '../../platform/lines.ts';

const largestMebibytes = 16;

const flags = [
  '--headless',
  '--remote-debugging-pipe',
  '--window-size=1280,800',
  '--no-first-run',
  '--no-proxy-server',
  '--use-mock-keychain',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--disable-extensions',
  '--disable-background-networking',
  '--disable-component-update',
  // Even where no sandbox works, a page reaches no other host.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE ::1, EXCLUDE localhost',
];

interface Reply {
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: unknown;
  sessionId?: string;
}

/** Headless Chromium, driven by the DevTools protocol on a pipe. Events are named `SESSION METHOD`. */
export class Chromium extends EventEmitter {
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private readonly ended: Promise<never>;
  private nextId = 1;

  constructor(program: string) {
    super();

    // The sandbox's temporary folder goes when the run ends, and the profile with it.
    const profile = `--user-data-dir=${mkdtempSync(join(tmpdir(), 'chromium-'))}`;
    const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    this.child = spawn(program, [...flags, profile, ...asRoot], {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    });

    let stderr = '';
    this.child.stderr?.on('data', (chunk: Buffer) => {
      stderr = (stderr + chunk).slice(-1_000);
    });
    this.ended = new Promise((_, reject) => {
      this.child.on('error', reject);
      this.child.on('close', (code, signal) =>
        reject(new Error(`it exited with ${code ?? signal}. ${stderr.trim()}`)),
      );
    });
    this.ended.catch(() => {});

    const frames = new LineSplitter(
      largestMebibytes * 2 ** 20,
      (frame) => this.receive(JSON.parse(frame)),
      () => this.emit('overlong', `The page logged or requested more than ${largestMebibytes} MiB at once.`),
      '\0',
    );
    for (const pipe of this.child.stdio) pipe?.on('error', () => {});
    this.child.stdio[4]?.on('data', (chunk: Buffer) => frames.write(chunk));
  }

  async send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    const id = this.nextId++;
    const reply = new Promise<Reply>((resolve) => this.waiting.set(id, resolve));
    (this.child.stdio[3] as Writable).write(`${JSON.stringify({ id, method, params, sessionId })}\0`);

    const { result, error } = await Promise.race([reply, this.ended]);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result as Result;
  }

  close(): void {
    this.child.kill('SIGKILL');
  }

  private receive(reply: Reply): void {
    if (reply.id === undefined) {
      this.emit(`${reply.sessionId} ${reply.method}`, reply.params);
      return;
    }
    this.waiting.get(reply.id)?.(reply);
    this.waiting.delete(reply.id);
  }
}
