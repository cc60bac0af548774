import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { findJust } from '../../src/core/recipes/just.ts';
import { findProgram } from '../../src/platform/programs.ts';
import { RawClient } from './client.ts';

export const checkout = join(import.meta.dirname, '../..');
export const entry = join(checkout, 'dist/main.cjs');
export const just =
  findJust(process.env, process.env.FOUNDRY_MCP_JUST) ?? join(checkout, '.tools/just/bin/just');

const agentPrograms = ['claude', 'codex', 'gemini', 'cursor-agent', 'opencode'];
const everydayPrograms = 'git sh bash env cat sleep touch head tr seq yes mkdir rm grep'.split(' ');

/** This machine's PATH without any folder that holds an agent CLI, after `bin`, which has the essentials. */
function safePath(bin) {
  mkdirSync(bin);
  symlinkSync(just, join(bin, 'just'));
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const name of everydayPrograms) symlinkSync(findProgram(name, process.env), join(bin, name));

  const isSafe = (folder) => !agentPrograms.some((name) => existsSync(join(folder, name)));
  return [bin, ...process.env.PATH.split(delimiter).filter(isSafe)].join(delimiter);
}

export interface ConnectOptions {
  flags?: string[];
  env?: Record<string, string>;
  /** A command that runs the server, which follows it as arguments. */
  under?: string[];
  revision?: string;
  /** Makes the client able to ask the person, who answers with this. */
  person?: (message: string) => unknown;
}

/** The built server with a client on it. */
export class Foundry extends RawClient {
  /** The data of a call that must succeed, out of its envelope if it has one. */
  async call(tool, args = {}) {
    const { isError, content, structuredContent } = await this.callTool(tool, args);
    assert.ok(!isError, content[0].text);
    return structuredContent.meta?.version ? structuredContent.data : structuredContent;
  }

  /** The code, prose and details of a call that must fail. */
  async fail(tool, args = {}) {
    const { isError, content, structuredContent } = await this.callTool(tool, args);
    const { text } = content[0];
    assert.ok(isError, `expected a failure, got ${text}`);
    return { code: text.split(':')[0], text, details: structuredContent?.data?.details ?? structuredContent };
  }
}

/** A temporary git repository with a home of its own, and none of this machine's keys or settings. */
export class Repository {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'foundry-')));
  readonly root = join(this.home, 'project');
  /** First on PATH: the place for fake programs. */
  readonly bin = join(this.home, 'bin');
  readonly env = { PATH: safePath(this.bin), HOME: this.home, GIT_CONFIG_NOSYSTEM: '1' };
  private readonly clients: Foundry[] = [];

  constructor(files: Record<string, string> = {}, { git = true } = {}) {
    mkdirSync(this.root);
    this.write({ ...files, '../.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n' });
    if (!git) return;

    this.git('init', '--initial-branch=main');
    this.commit('Start');
  }

  write(files: Record<string, string | Buffer>) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(resolve(this.root, path)), { recursive: true });
      writeFileSync(resolve(this.root, path), content, {
        mode: content.slice(0, 2) === '#!' ? 0o755 : 0o644,
      });
    }
  }

  read(path) {
    return readFileSync(resolve(this.root, path), 'utf8');
  }

  has(path) {
    return existsSync(resolve(this.root, path));
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  commit(message) {
    this.git('add', '--all');
    this.git('commit', '--allow-empty', '-m', message);
  }

  /** Starts a server and leaves the handshake to the caller. */
  spawn({ flags = [], env, under = [] }: ConnectOptions = {}) {
    const client = new Foundry([...under, process.execPath, entry, ...flags], {
      cwd: this.root,
      env: { ...this.env, ...env },
    });
    this.clients.push(client);
    return client;
  }

  async connect(options: ConnectOptions = {}) {
    const client = this.spawn(options);
    client.onRequest = ({ params }) => options.person(params.message);
    await client.initialize(options.revision, options.person ? { elicitation: {} } : {});
    return client;
  }

  /** Runs the CLI. `json` is its output, when that is JSON. */
  cli(
    args: string[],
    { env = {}, input = '' } = {},
  ): Promise<{ code: number; stdout: string; stderr: string; json: any }> {
    const options = { cwd: this.root, env: { ...this.env, ...env }, maxBuffer: 2 ** 28 };

    return new Promise((resolve) => {
      const child = execFile(process.execPath, [entry, ...args], options, (error, stdout, stderr) => {
        const json = stdout.startsWith('{"success"') ? JSON.parse(stdout) : undefined;
        resolve({ code: Number(error?.code ?? 0), stdout, stderr, json });
      });
      child.stdin.on('error', () => {}).end(input);
    });
  }

  async remove() {
    await Promise.all(this.clients.map((client) => client.close()));
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A repository that is removed when the test ends. */
export function repository(t, files?: Record<string, string>, options?: { git?: boolean }) {
  const repo = new Repository(files, options);
  t.after(() => repo.remove());
  return repo;
}

/** A repository with a server connected to it: the usual start of a test. */
export async function scenario(t, files?: Record<string, string>, options?: ConnectOptions) {
  const repo = repository(t, files);
  return { repo, foundry: await repo.connect(options) };
}

/** The options of a test whose justfile has syntax that came with just 1.`minor`. */
export function needsJust(minor: number) {
  const [, installed] = execFileSync(just, ['--version'], { encoding: 'utf8' }).split('.');
  return { skip: Number(installed) < minor && `it needs just 1.${minor}` };
}
