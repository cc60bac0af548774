import { lstatSync, rmSync, statSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { followLinks, ifPresent, isFile, resolveInside } from '../../../platform/files.ts';
import { listFiles } from '../../../platform/git.ts';
import { readInside } from '../../../platform/read-inside.ts';
import { replaceFile } from '../../../platform/replace-file.ts';
import { integer, object, optional, string, text, withDefault } from '../../../platform/schema.ts';
import { mask } from '../../../platform/secrets.ts';
import { counted, firstOf, mentions, quoted } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { withoutCredentials } from '../../secrets.ts';
import { searchText, type TextMatches } from '../../text-search/search.ts';
import { type ModelTool, modelTool } from '../model-tool.ts';
import { asData } from '../prompts.ts';
import { offLimits } from './off-limits.ts';
import type { Workspace } from './workspace.ts';

const largestMegabytes = 2;
const linesRead = 400;
const mostListed = 300;

/** A file of the workspace, for a path that a model gave. */
export function workspaceText({ root }: Workspace, path: string): string {
  const bytes = readInside(root, path, largestMegabytes);
  if (!bytes) throw new Error(`There is no file ${quoted(path)}.`);
  return bytes.toString();
}

/** git reads by name, so a link put in a folder's place shows it files outside. Only lines found inside count. */
function confirmed(workspace: Workspace, { matches, truncated }: TextMatches): TextMatches {
  const kept = Object.entries(matches).filter(([path, lines]) => {
    try {
      const content = workspaceText(workspace, path);
      return lines.every((line) => content.includes(line.replace(/^\d+: …?\uFFFD?|\uFFFD?…$/g, '')));
    } catch {
      return false;
    }
  });
  return { matches: Object.fromEntries(kept), count: kept.flatMap(([, lines]) => lines).length, truncated };
}

async function listing(workspace: Workspace, filter?: string): Promise<string> {
  const files = (await listFiles(workspace.folder)).filter((path) => mentions(path, filter));
  return firstOf(files, mostListed).join('\n') || 'No files.';
}

/** The files, as a prompt shows them. */
export async function filesAsData(workspace: Workspace): Promise<string> {
  return asData('the files', await listing(workspace));
}

export function readingTools(workspace: Workspace, signal: AbortSignal): ModelTool[] {
  return [
    modelTool(
      'list_files',
      'List the files whose path has every word of the filter.',
      object({ filter: optional(string()) }),
      ({ filter }) => listing(workspace, filter),
    ),
    modelTool(
      'read_file',
      `Read up to ${linesRead} lines of a file.`,
      object({ path: string(), first_line: withDefault(integer(undefined, { minimum: 1 }), 1) }),
      ({ path, first_line }) => {
        const lines = workspaceText(workspace, path).split('\n');
        const end = first_line - 1 + linesRead;
        const rest =
          lines.length > end ? [`… ${counted(lines.length - end, 'more line')} from line ${end + 1}.`] : [];
        return [...lines.slice(first_line - 1, end), ...rest].join('\n');
      },
    ),
    modelTool(
      'search',
      'Find the lines that match a regular expression.',
      object({ pattern: text(), glob: optional(string()) }),
      async ({ pattern, glob }) => {
        const found = await searchText(workspace.folder, { pattern, glob, most: 50 }, signal);
        return JSON.stringify(confirmed(workspace, found));
      },
    ),
  ];
}

/** Both the path as given and where its links lead must be open to change. */
function writable({ root }: Workspace, path: string): string {
  const file = resolveInside(root, path);
  const objection = [file, followLinks(file)].map((each) => offLimits(relative(root, each))).find(Boolean);
  if (objection) throw new Error(`${objection}, so a mission cannot change it.`);

  // A link that leads nowhere yet passes for a new file, and writing through it could create one outside.
  for (let part = file; part.length > root.length; part = dirname(part)) {
    const isLink = ifPresent(() => lstatSync(part))?.isSymbolicLink();
    if (isLink && !ifPresent(() => statSync(part))) throw new Error(`${path} goes through a broken link.`);
  }
  return file;
}

function replaceOnce(content: string, oldText: string, newText: string): string {
  const spelt = (part: string): string => (content.includes('\r\n') ? part.replace(/\r?\n/g, '\r\n') : part);
  const parts = content.split(spelt(oldText));
  if (parts.length === 2) return parts.join(spelt(newText));

  throw new Error(`old_text occurs ${counted(parts.length - 1, 'time')}; it must occur once.`);
}

/** The model reads a credential as a mask, and would write the mask back in its place. */
function refuseMasks(project: Project, path: string, before: string, after: string): void {
  const masksIn = (content: string): number => content.split(mask).length;
  if (masksIn(after) <= masksIn(before) || withoutCredentials(project, before) === before) return;

  throw new Error(`${path} holds a credential that you see as ${mask}. Use edit_file on the text around it.`);
}

export function editingTools(project: Project, workspace: Workspace): ModelTool[] {
  const write = (path: string, content: string): string => {
    const file = writable(workspace, path);
    if (Buffer.byteLength(content) > largestMegabytes * 2 ** 20)
      throw new Error(`${path} would be larger than ${largestMegabytes} MB.`);
    if (isFile(file)) refuseMasks(project, path, workspaceText(workspace, path), content);

    replaceFile(file, content, { durable: false });
    return `Wrote ${path}.`;
  };

  return [
    modelTool(
      'write_file',
      'Create or replace a whole file.',
      object({ path: string(), content: text() }),
      ({ path, content }) => write(path, content),
    ),
    modelTool(
      'edit_file',
      'Replace text that occurs exactly once in a file.',
      object({ path: string(), old_text: text(), new_text: text() }),
      ({ path, old_text, new_text }) =>
        write(path, replaceOnce(workspaceText(workspace, path), old_text, new_text)),
    ),
    modelTool('delete_file', 'Delete a file.', object({ path: string() }), ({ path }) => {
      rmSync(writable(workspace, path));
      return `Deleted ${path}.`;
    }),
  ];
}
