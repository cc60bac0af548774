import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { messageOf } from '../../platform/errors.ts';
import { type Id, type Message, type Params, RpcChannel } from '../../platform/json-rpc.ts';
import { sendSignal } from '../../platform/process-table.ts';
import type { Environment } from '../../platform/programs.ts';
import { answerTo, Interrupted, type Outgoing, resultOf, type Sending, type Transport } from './transport.ts';

export interface Launch {
  command: string[];
  cwd: string;
  env: Environment;
}

type Outcome = { result?: unknown; error?: unknown } | Error;

const graceMs = 500;
const keptOfStderr = 4_000;
const mostStrayLines = 10_000;

function unstarted({ cwd }: Launch, error: unknown): Error {
  return new Error(`it could not be started in ${cwd}: ${messageOf(error)}`);
}

/** `spawn` throws some failures at once, and reports the others as an event. */
function start(launch: Launch): ChildProcessWithoutNullStreams {
  const { command, cwd, env } = launch;
  const [program = '', ...args] = command;

  try {
    return spawn(program, args, { cwd, env, detached: true });
  } catch (error) {
    throw unstarted(launch, error);
  }
}

/** A server that runs as a child process, in a group of its own so that its children end with it. */
export class StdioTransport implements Transport {
  readonly patienceMs = 2_000;

  private readonly child: ChildProcessWithoutNullStreams;
  private readonly channel: RpcChannel;
  private readonly waiting = new Map<Id, (outcome: Outcome) => void>();
  private readonly ended: Promise<void>;
  private failure?: Error;
  private stderr = '';
  private strayLines = 0;

  constructor(launch: Launch) {
    this.child = start(launch);
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-keptOfStderr);
    });

    this.channel = new RpcChannel(this.child.stdout, this.child.stdin);
    void this.channel.listen((frame) => {
      for (const message of [frame].flat()) this.receive(message);
    });

    this.ended = new Promise<Error>((resolve) => {
      this.child.on('error', (error) => resolve(unstarted(launch, error)));
      this.child.on('close', (code, signal) => {
        this.signalGroup('SIGKILL');

        const lastLines = this.stderr.trim().split('\n').slice(-8).join('\n');
        resolve(new Interrupted(`it exited with ${code ?? signal}${lastLines && `: ${lastLines}`}`));
      });
    }).then((failure) => {
      this.failure = failure;
      for (const settle of this.waiting.values()) settle(failure);
    });
  }

  async request(message: Outgoing & { id: Id }, { signal }: Sending): Promise<Params> {
    signal.throwIfAborted();
    if (this.failure) throw this.failure;

    const abandon = (): void => this.waiting.get(message.id)?.(new Error('it did not answer'));
    signal.addEventListener('abort', abandon);

    const outcome = await new Promise<Outcome>((resolve) => {
      this.waiting.set(message.id, resolve);
      this.channel.send(message);
    });
    this.waiting.delete(message.id);
    signal.removeEventListener('abort', abandon);

    if (outcome instanceof Error) throw outcome;
    return resultOf(outcome);
  }

  async notify(message: Outgoing): Promise<void> {
    this.channel.send(message);
  }

  async close(): Promise<void> {
    if (this.failure) return;

    void this.channel.flush().then(() => this.child.stdin.end());
    const timers = [
      setTimeout(() => this.signalGroup('SIGTERM'), graceMs),
      setTimeout(() => this.kill(), 2 * graceMs),
    ];

    await this.ended;
    timers.forEach(clearTimeout);
  }

  private signalGroup(signal: NodeJS.Signals): void {
    if (this.child.pid !== undefined) sendSignal(-this.child.pid, signal);
  }

  private kill(): void {
    this.signalGroup('SIGKILL');
    for (const stream of this.child.stdio) stream?.destroy();
  }

  private receive(message: Message): void {
    this.strayLines = message.kind === 'invalid' ? this.strayLines + 1 : 0;

    if (message.kind === 'request') this.channel.sendFrame(answerTo(message));
    if (message.kind === 'response') this.waiting.get(message.id)?.(message);
    if (message.kind === 'invalid' && message.id !== undefined)
      this.waiting.get(message.id)?.(new Error(`its answer was refused. ${message.error.message}`));

    // Servers do print banners and logs on stdout, but a flood of them would hold up everything else.
    if (this.strayLines === mostStrayLines) {
      this.stderr += `\nFoundry stopped it after ${mostStrayLines} lines in a row that are not MCP.`;
      this.kill();
    }
  }
}
