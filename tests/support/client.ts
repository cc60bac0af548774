import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

/** A bare MCP client over stdio, for any server. It keeps every message that is not an awaited response. */
export class RawClient {
  readonly process;
  readonly exited;
  readonly unclaimed: any[] = [];
  stderr = '';
  /** Answers the server's requests. */
  onRequest?: (message: any) => unknown;
  onMessage?: (message: any) => void;

  private lastId = 0;
  private readonly waiting = new Map();

  constructor([program, ...args]: string[], options: { cwd?: string; env?: any } = {}) {
    this.process = spawn(program, args, options);
    this.process.stdin.on('error', () => {});
    this.process.stderr.on('data', (chunk) => {
      this.stderr += chunk;
    });
    createInterface(this.process.stdout).on('line', (line) => this.receive(JSON.parse(line)));

    this.exited = once(this.process, 'close').then(([code]) => {
      for (const { reject } of this.waiting.values()) reject(new Error(`The server exited. ${this.stderr}`));
      return code;
    });
  }

  send(message) {
    this.process.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  /** Resolves to the whole response, whether result or error. */
  request(method, params?, id = ++this.lastId): Promise<any> {
    this.send({ id, method, params });
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  async initialize(protocolVersion = '2025-11-25', capabilities = {}) {
    const clientInfo = { name: 'test', version: '1' };
    const { result } = await this.request('initialize', { protocolVersion, capabilities, clientInfo });
    this.send({ method: 'notifications/initialized' });
    return result;
  }

  async callTool(name, args = {}) {
    const { result, error } = await this.request('tools/call', { name, arguments: args });
    if (error) throw new Error(`${name}: ${error.code} ${error.message}`);
    return result;
  }

  /** Resident memory now (`VmRSS`) or at its highest (`VmHWM`). Linux only. */
  megabytes(field: 'VmRSS' | 'VmHWM' = 'VmRSS') {
    const status = readFileSync(`/proc/${this.process.pid}/status`, 'utf8');
    return Number(status.match(`${field}:\\s+(\\d+)`)[1]) / 1024;
  }

  /** Ends the input, and resolves to the exit code. */
  async close() {
    this.process.stdin.end();
    const stubborn = setTimeout(() => this.process.kill('SIGKILL'), 15_000);
    return this.exited.finally(() => clearTimeout(stubborn));
  }

  private async receive(message) {
    this.onMessage?.(message);

    const waiter = !message.method && this.waiting.get(message.id);
    if (waiter) {
      this.waiting.delete(message.id);
      return waiter.resolve(message);
    }

    this.unclaimed.push(message);
    if (message.method && 'id' in message && this.onRequest) {
      this.send({ id: message.id, result: await this.onRequest(message) });
    }
  }
}
