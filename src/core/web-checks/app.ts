import { spawn } from 'node:child_process';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** A server that listens on `localhost` gets either. */
const loopbacks = ['127.0.0.1', '::1'];

function accepts(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, host, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on('error', () => resolve(false));
  });
}

async function originOn(port: number): Promise<string | undefined> {
  for (const host of loopbacks) {
    if (await accepts(host, port)) return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
  }
  return undefined;
}

const keptOfOutput = 8_000;

/** The app under test. It ends with the sandboxed run that started it. */
export class App {
  /** The end of what it wrote. */
  output = '';
  /** Set once it has failed. An exit with 0 is no failure: the command may have left a server behind. */
  failure?: string;

  /** Resolves to the app's origin once it listens. */
  async start([program = '', ...args]: readonly string[], port: number, timeout: number): Promise<string> {
    const env = { ...process.env, PORT: String(port), HOST: '127.0.0.1', PYTHONUNBUFFERED: '1' };
    const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'pipe'] });

    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        this.output = (this.output + text).slice(-keptOfOutput);
      });
    }
    child.on('error', ({ message }) => {
      this.failure = `The app could not be started: ${message}.`;
    });
    child.on('exit', (code, signal) => {
      if (code !== 0) this.failure = `The app exited with ${code ?? signal}.`;
    });

    const deadline = performance.now() + timeout * 1_000;
    for (; performance.now() < deadline; await sleep(25)) {
      const origin = await originOn(port);
      if (origin) return origin;
      if (this.failure) throw new Error(this.failure);
    }
    throw new Error(`The app did not listen on port ${port}, which PORT names, within ${timeout} s.`);
  }
}
