import { mkdirSync } from 'node:fs';
import { relative } from 'node:path';
import { resolveInside } from '../../platform/files.ts';
import { replaceFile } from '../../platform/replace-file.ts';
import { object, type Schema, text } from '../../platform/schema.ts';
import { clip, paragraphs } from '../../platform/text.ts';
import type { Workspace as AgentPlace, Message } from '../llm/exchange.ts';
import type { Project } from '../project.ts';
import type { Isolation } from '../sandbox/run.ts';
import { SearchIndex } from '../search/search-index.ts';
import { withoutCredentials } from '../secrets.ts';
import { remainingOf, reserve } from './budget.ts';
import { type Conversation, converse } from './conversation.ts';
import type { Department } from './departments/department.ts';
import type { Artifact, TaskEvent } from './events.ts';
import { logMegabytes, type Mission } from './mission.ts';
import type { Model } from './model.ts';
import { type ModelTool, modelTool } from './model-tool.ts';
import { background, systemPrompt } from './prompts.ts';
import type { Task } from './state.ts';
import type { Workspace } from './workspace/workspace.ts';

/** What the tasks of a running mission share. */
export interface Site {
  project: Project;
  mission: Mission;
  model: Model;
  workspace: Workspace;
  isolation: Isolation;
  departments: Department[];
}

export interface Asking<Value = unknown> extends Partial<Pick<Conversation<Value>, 'tools' | 'objections'>> {
  /** What an agent CLI may do, since it takes no tools. */
  access?: AgentPlace['mode'];
}

const proseFields = ['text', 'summary', 'preview', 'diff', 'message'];

/** One task, as its department sees it. Plugins are written against this class. */
export class Assignment {
  /** The tools of other MCP servers that the user granted to this department. */
  granted: ModelTool[] = [];

  constructor(
    readonly site: Site,
    readonly task: Task,
    private readonly department: Department,
    readonly signal: AbortSignal,
  ) {}

  get goal(): string {
    return this.site.mission.state.charter.goal;
  }

  async record(...events: TaskEvent[]): Promise<void> {
    this.signal.throwIfAborted();
    if (this.site.mission.isFull) throw new Error(`The mission's log has reached ${logMegabytes} MB.`);

    const masked = (event: TaskEvent): TaskEvent => {
      const prose = Object.entries(event).filter(([key]) => proseFields.includes(key));
      return { ...event, ...Object.fromEntries(prose.map(([key, value]) => [key, this.masked(value)])) };
    };
    await this.site.mission.record(...events.map((event) => ({ ...masked(event), task_id: this.task.id })));
  }

  think(thought: string): Promise<void> {
    return this.record({ type: 'agent_thought', text: clip(thought, 2_000) });
  }

  /** Adds to the memory that the mission's departments share. */
  remember(...notes: string[]): Promise<void> {
    return this.record(...notes.map((note): TaskEvent => ({ type: 'memory_note', text: clip(note, 1_000) })));
  }

  /** The notes that best fit `query`, then the latest. */
  recall(query: string, limit = 12): string[] {
    const notes = this.site.mission.state.notes.map(({ task_id, text }) => `[${task_id}] ${text}`);
    const index = new SearchIndex<string>();
    for (const note of notes) index.set(note, note);

    const best = index.search(query, { limit }).hits.map(({ key }) => key);
    return [...new Set([...best, ...notes.reverse()])].slice(0, limit);
  }

  /** Saves an artifact, and returns its path in the artifacts folder. */
  async save(
    name: string,
    content: string | Uint8Array,
    type: Artifact['artifact_type'] = 'document',
  ): Promise<string> {
    const { artifacts } = this.site.mission;
    mkdirSync(artifacts, { recursive: true });

    const file = resolveInside(artifacts, name);
    const path = relative(artifacts, file);
    const safe = typeof content === 'string' ? this.masked(content) : content;
    replaceFile(file, safe);

    const preview = typeof safe === 'string' ? clip(safe, 300) : '';
    await this.record({ type: 'artifact', path, artifact_type: type, preview });
    return path;
  }

  /** The model's final answer. It is told the goal, SPEC.md, the task and the notes that fit. */
  async ask(prompt: string, asking: Asking = {}): Promise<string> {
    return (await this.converse(prompt, undefined, asking)).text;
  }

  async askFor<Value>(schema: Schema<Value>, prompt: string, asking: Asking<Value> = {}): Promise<Value> {
    return (await this.converse(prompt, schema, asking)).value;
  }

  masked(content: string): string {
    return withoutCredentials(this.site.project, content);
  }

  private memoryTools(): ModelTool[] {
    return [
      modelTool(
        'remember',
        'Save a fact for the other departments.',
        object({ note: text() }),
        async ({ note }) => {
          await this.remember(note);
          return 'Saved.';
        },
      ),
      modelTool('recall', "Search the mission's memory.", object({ query: text() }), ({ query }) =>
        this.recall(query).join('\n'),
      ),
    ];
  }

  private converse<Value>(
    prompt: string,
    schema: Schema<Value> | undefined,
    { tools: own = [], objections, access = 'read-only' }: Asking<Value>,
  ): Promise<{ text: string; value: Value }> {
    const { task, department, signal } = this;
    const { project, mission, model, workspace } = this.site;
    const notes = this.recall(`${task.title} ${task.description}`);

    const tools = (model.isAgent ? [] : [...own, ...this.memoryTools(), ...this.granted]).map(
      (tool): ModelTool => ({ ...tool, run: async (args) => this.masked(await tool.run(args)) }),
    );
    const request = {
      system: systemPrompt(department.id, department.description),
      tools: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
      schema,
      workspace: model.isAgent ? { folder: workspace.root, mode: access } : undefined,
    };
    const options = { signal, reserve: reserve.bind(undefined, project, mission, task.id, signal) };
    // An agent CLI stops only once it is past its cap, so it is never given all that is left.
    const spendingCap = (): number => Math.max(1e7, Math.floor(remainingOf(mission.state) / 2));

    return converse(
      { prompt: this.masked(paragraphs(background(mission.state, task, notes), prompt)), tools, objections },
      {
        maxTurns: project.settings.missions.max_turns,
        signal,
        think: (thought) => this.think(thought),
        send: (messages: Message[]) =>
          model.ask({ ...request, messages, spendingCap: spendingCap() }, options, department.id),
      },
    );
  }
}
