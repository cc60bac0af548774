import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { Mission } from '../../src/core/missions/mission.ts';
import { makeStore, recordOrigin } from '../../src/core/missions/store.ts';
import { EventStreamReader } from '../../src/platform/event-stream.ts';
import { eventually } from './eventually.ts';
import { removeWithMission } from './missions.ts';
import { entry, Repository } from './repository.ts';

export interface RoomOptions {
  flags?: string[];
  env?: Record<string, string>;
  port?: number;
  /** A command that runs the server, which follows it as arguments. */
  under?: string[];
}

/** `foundry-mcp ui` on a free loopback port of a repository. */
export class WarRoom {
  link = '';
  origin = '';
  token = '';
  private child;

  constructor(
    readonly repo: Repository,
    readonly options: RoomOptions = {},
  ) {}

  /** A second start takes the port of the first. */
  async start() {
    const { flags = [], env = {}, under = [] } = this.options;
    const port = this.origin ? new URL(this.origin).port : String(this.options.port ?? 0);
    const [program, ...args] = [...under, process.execPath, entry, 'ui', '--port', port, ...flags];
    this.child = spawn(program, args, {
      cwd: this.repo.root,
      env: { ...this.repo.env, ...env },
    });
    const complaints = text(this.child.stderr);

    const { value: link } = await createInterface(this.child.stdout)[Symbol.asyncIterator]().next();
    assert.ok(link, link ? '' : await complaints);
    this.link = link;
    this.origin = new URL(link).origin;
    this.token = env.FOUNDRY_MCP_API_TOKEN ?? link.split('#token=')[1];
    return this;
  }

  /** The server's time on a processor so far, in ms, and its peak of memory in MB. Linux only. */
  usage() {
    const read = (name) => readFileSync(`/proc/${this.child.pid}/${name}`, 'utf8');
    const [user, system] = read('stat').split(') ')[1].split(' ').slice(11, 13).map(Number);
    return {
      busyMs: (user + system) * 10,
      megabytes: Number(read('status').match(/VmHWM:\s+(\d+)/)[1]) / 1024,
    };
  }

  async stop(signal = 'SIGTERM') {
    if (this.child.kill(signal)) await once(this.child, 'exit');
    return this.child.exitCode;
  }

  /** The path goes out as it is written, and a header that is undefined does not go at all. */
  async open(path, { method = 'GET', headers = {}, body = undefined } = {}): Promise<IncomingMessage> {
    const given = Object.entries({ authorization: `Bearer ${this.token}`, ...headers }).filter(
      ([, value]) => value !== undefined,
    );
    const request = httpRequest(this.origin, {
      path,
      method,
      headers: Object.fromEntries(given),
      agent: false,
    });

    request.on('error', () => {}).end(typeof body === 'object' ? JSON.stringify(body) : body);
    return (await once(request, 'response'))[0];
  }

  async request(path, options = {}) {
    const response = await this.open(path, options);
    const body = await text(response);
    const json = response.headers['content-type'] === 'application/json' ? JSON.parse(body) : undefined;
    return { status: response.statusCode, headers: response.headers, text: body, json };
  }

  /** The data of a request that must succeed. */
  async get(path) {
    const { status, json, text } = await this.request(path);
    assert.equal(status, 200, text);
    return json;
  }

  post(path, body?) {
    return this.request(path, { method: 'POST', body });
  }

  missionBecomes(id, status) {
    return eventually(async () => {
      const mission = await this.get(`/api/missions/${id}`);
      assert.notEqual(mission.status, 'failed', mission.reason);
      return mission.status === status && mission;
    }, `${id} to be ${status}`);
  }
}

export async function* eventsIn(response: IncomingMessage) {
  const reader = new EventStreamReader();
  for await (const chunk of response) yield* reader.write(chunk).map((data) => JSON.parse(data));
}

/** A repository with its War Room, both of which go when the test ends. */
export async function warRoom(t, files?: Record<string, string>, options?: RoomOptions) {
  const repo = new Repository(files);
  const room = new WarRoom(repo, options);
  t.after(() => room.stop().then(() => removeWithMission(repo)));
  return { repo, room: await room.start() };
}

/** A mission whose events the caller writes. It waits at its gate, so no coordinator is started for it. */
export function recordedMission(repo: Repository, { title = 'Recorded', spec = '# Plan' } = {}) {
  const mission = new Mission('mission-1', join(repo.root, '.foundry/local/missions/mission-1'), Date.now);
  const task = (id, department, dependencies) => ({ id, department, title, description: '', dependencies });

  mission.begin([
    {
      type: 'mission_created',
      title,
      goal: title,
      urls: [],
      providers: [],
      is_demo: true,
      ceiling: 2e9,
      branch: 'foundry/recorded',
      store: makeStore(repo.env),
    },
    {
      type: 'tasks_planned',
      tasks: [task('build', 'engineer', []), task('verify', 'qa_self_healer', ['build'])],
    },
    { type: 'approval_request', task_id: 'build', reason: 'It writes code.', spec },
    { type: 'task_status_change', task_id: 'build', status: 'awaiting_approval' },
    { type: 'mission_status_change', status: 'awaiting_approval' },
  ]);
  recordOrigin(mission);
  return mission;
}

export function thoughts(count: number, textOf = (index) => `Thought ${index}`) {
  return Array.from({ length: count }, (_, index) => ({
    type: 'agent_thought' as const,
    task_id: 'build',
    text: textOf(index),
  }));
}

/** Arguments for `spec create`: phases of tasks that each wait for the one four places earlier. */
export function largePlan(phases: number, tasks: number) {
  const taskAt = (phase, index) => ({
    title: `Move module ${phase * tasks + index + 1} to the new driver`,
    key: `t${phase}-${index}`,
    depends_on: index < 4 ? [] : [`t${phase}-${index - 4}`],
  });

  return {
    action: 'create',
    name: 'Driver migration',
    mission: 'Move every module to the new driver.',
    activate: true,
    phases: Array.from({ length: phases }, (_, phase) => ({
      title: `Subsystem ${phase + 1}`,
      tasks: Array.from({ length: tasks }, (_, index) => taskAt(phase, index)),
    })),
  };
}
