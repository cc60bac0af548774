import type { Context, Tool } from './operation.ts';

export interface ResourceEntry {
  uri: string;
  name: string;
  description?: string;
}

/** A family of `foundry://` resources. */
export interface ResourceKind {
  /** A fixed URI, or a template with `{name}` for one segment and `{+name}` for a path. */
  uri: string;
  name: string;
  description: string;
  /** A function of the URI, where the members of a template differ. */
  mimeType: string | ((uri: string) => string);
  /** The members of a template to show in `resources/list`. They also complete its variables. */
  list?: (context: Context) => Promise<ResourceEntry[]> | ResourceEntry[];
  /** The text, or the file that holds it; undefined when there is no such resource. Long ones are paged. */
  read: (
    variables: Record<string, string>,
    context: Context,
  ) => Promise<ResourceContent | undefined> | ResourceContent | undefined;
}

export type ResourceContent = string | { file: string };

export interface PromptArgument {
  name: string;
  description?: string;
  required: boolean;
  complete?: (context: Context) => Promise<string[]> | string[];
}

export interface Prompt {
  name: string;
  description: string;
  arguments: PromptArgument[];
  render: (values: Record<string, string | undefined>, context: Context) => Promise<string> | string;
}

export interface Toolset {
  name: string;
  /** A few sentences for the server's instructions. Clients cut those at 2,000 characters in all. */
  instructions?: string;
  tools: Tool[];
  /** Operations that only the CLI offers. */
  commands?: Tool[];
  resources?: ResourceKind[];
  prompts?: (context: Context) => Promise<Prompt[]> | Prompt[];
  /** This toolset's line in `repo_overview`. */
  overview?: (context: Context) => Promise<string | undefined> | string | undefined;
  /** This toolset's part of `foundry-mcp init`. Returns a line for each thing that it changed. */
  init?: (context: Context) => Promise<string[]>;
  /** Files, by path, for the scratch project in which the self-test runs examples. */
  sampleFiles?: Record<string, string>;
}
