import type { Workspace } from '../exchange.ts';
import type { AgentId } from '../settings.ts';
import { type AgentReport, readCodex, readGemini, readOpencode, readResultObject } from './reports.ts';

interface Agent {
  program: string;
  /** Each of these makes it read the prompt from stdin and report in JSON. */
  args: string[];
  modes: Record<Workspace['mode'], { args?: string[]; env?: Record<string, string> }>;
  /** The option that takes a ceiling in dollars. */
  capOption?: string;
  read(stdout: string): AgentReport;
}

function opencodeMay(edit: 'allow' | 'deny'): { env: Record<string, string> } {
  const permissions = { edit, bash: 'deny', webfetch: 'deny', external_directory: 'deny' };
  return { env: { OPENCODE_PERMISSION: JSON.stringify(permissions) } };
}

export const agents: Record<AgentId, Agent> = {
  claude: {
    program: 'claude',
    args: ['-p', '--output-format', 'json', '--strict-mcp-config', '--setting-sources=user'],
    modes: {
      'read-only': { args: ['--tools', 'Read,Grep,Glob', '--permission-mode', 'dontAsk'] },
      'workspace-write': {
        args: ['--tools', 'Read,Grep,Glob,Edit,Write', '--permission-mode', 'acceptEdits'],
      },
    },
    capOption: '--max-budget-usd',
    read: readResultObject,
  },
  codex: {
    program: 'codex',
    args: ['exec', '--json', '--skip-git-repo-check', '--ephemeral'],
    modes: {
      'read-only': { args: ['--sandbox', 'read-only', '-'] },
      'workspace-write': { args: ['--sandbox', 'workspace-write', '-'] },
    },
    read: readCodex,
  },
  'gemini-cli': {
    program: 'gemini',
    args: ['--output-format', 'json', '--skip-trust'],
    modes: {
      // Not `plan`: with nobody to ask, that mode can approve its own plan and go on to edit.
      'read-only': { args: ['--approval-mode', 'default'] },
      'workspace-write': { args: ['--approval-mode', 'auto_edit'] },
    },
    read: readGemini,
  },
  'cursor-agent': {
    program: 'cursor-agent',
    args: ['-p', '--output-format', 'json', '--trust'],
    modes: { 'read-only': { args: ['--mode', 'ask'] }, 'workspace-write': {} },
    read: readResultObject,
  },
  opencode: {
    program: 'opencode',
    args: ['run', '--format', 'json'],
    modes: { 'read-only': opencodeMay('deny'), 'workspace-write': opencodeMay('allow') },
    read: readOpencode,
  },
};
