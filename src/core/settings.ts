import { join } from 'node:path';
import {
  additive,
  environmentLayer,
  fileLayer,
  flagLayer,
  type Layer,
  mergeLayers,
  userOnly,
} from '../platform/config.ts';
import { readText } from '../platform/files.ts';
import type { Environment } from '../platform/programs.ts';
import {
  array,
  boolean,
  choice,
  type Infer,
  object,
  optional,
  string,
  withDefault,
} from '../platform/schema.ts';
import { llmSettings } from './llm/settings.ts';
import { externalSettings } from './mcp-client/settings.ts';
import { missionSettings } from './missions/settings.ts';
import { workflowSettings } from './recipes/settings.ts';
import { sandboxSettings } from './sandbox/settings.ts';
import { specSettings } from './specs/settings.ts';
import { testSettings } from './testing/settings.ts';

export const toolsetNames = ['workflow', 'specs', 'memory', 'llm', 'missions'] as const;
export type ToolsetName = (typeof toolsetNames)[number];

/** The server reads this at start-up, so a section's file imports nothing but `platform/`. */
export const settingsSchema = object({
  toolsets: withDefault(array(choice(toolsetNames), 'The toolsets to serve.'), [...toolsetNames]),
  read_only: additive(withDefault(boolean('Remove every operation that writes or runs a recipe.'), false)),
  root: userOnly(optional(string('The project folder.'))),
  api_token: userOnly(
    optional(string("The War Room's bearer token. Without it, each start makes a new one.")),
  ),
  ...workflowSettings,
  test: testSettings,
  ...specSettings,
  ...llmSettings,
  ...missionSettings,
  sandbox: sandboxSettings,
  external: externalSettings,
});

/** The settings that are also command-line flags, and whether each takes a value. */
export const settingFlags: Record<string, 'string' | 'boolean'> = {
  root: 'string',
  toolsets: 'string',
  read_only: 'boolean',
  transcript_dir: 'string',
};

export type Settings = Infer<typeof settingsSchema>;

export interface LoadedSettings {
  values: Settings;
  /** What they would be without the project's file. */
  usersOwn: Settings;
  /** What each source said, strongest first, for decisions that depend on who set a key. */
  layers: Layer[];
}

export const projectSettingsFile = 'foundry-mcp.toml';

function userSettingsFile(env: Environment): string | undefined {
  const folder = env.XDG_CONFIG_HOME || (env.HOME && join(env.HOME, '.config'));
  return folder && join(folder, 'foundry-mcp', 'config.toml');
}

/**
 * Returns a reader that follows edits to both settings files, and parses them only when they changed.
 * `toolsets` and `read_only` keep their first values, because clients keep the tool list that they were given.
 */
export function settingsReader(
  root: string,
  env: Environment,
  flags: Record<string, string>,
): () => LoadedSettings {
  const userFile = userSettingsFile(env);
  let last: (LoadedSettings & { projectText?: string; userText?: string }) | undefined;

  return () => {
    const projectText = readText(join(root, projectSettingsFile));
    const userText = userFile && readText(userFile);
    if (last && last.projectText === projectText && last.userText === userText) return last;

    const layers = [flagLayer(settingsSchema, flags), environmentLayer(settingsSchema, env)];
    if (projectText) layers.push(fileLayer(settingsSchema, 'project', projectSettingsFile, projectText));
    if (userFile && userText) layers.push(fileLayer(settingsSchema, 'user', userFile, userText));

    const merged = mergeLayers(settingsSchema, layers);
    const { toolsets, read_only } = last?.values ?? merged;
    const values = { ...merged, toolsets, read_only };
    const usersOwn = projectText
      ? mergeLayers(
          settingsSchema,
          layers.filter(({ source }) => source !== 'project'),
        )
      : values;

    last = { values, usersOwn, layers, projectText, userText };
    return last;
  };
}
