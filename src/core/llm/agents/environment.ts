import type { Environment } from '../../../platform/programs.ts';
import type { Project } from '../../project.ts';
import type { AgentProvider } from '../providers.ts';
import type { AgentId } from '../settings.ts';

/** In these lists, a name that ends in `*` stands for all that begin so. */
const toRun = [
  ...['PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'TERM', 'TMPDIR', 'TZ', 'LANG', 'LC_*', 'XDG_*'],
  // The keyring, where a CLI may keep its login.
  'DBUS_SESSION_BUS_ADDRESS',
  // A version manager's shim needs these to find the program.
  ...['NVM_DIR', 'VOLTA_HOME', 'ASDF_DIR', 'ASDF_DATA_DIR', 'MISE_DATA_DIR'],
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY', 'NODE_USE_ENV_PROXY'],
  ...['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy'],
  ...['SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS', 'DO_NOT_TRACK'],
];

const anthropic = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_BASE_URL'];
const openai = [
  'OPENAI_API_KEY',
  'OPENAI_BASE_URL',
  'OPENAI_ORG_ID',
  'OPENAI_ORGANIZATION',
  'OPENAI_PROJECT',
];
const google = ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GEMINI_BASE_URL'];
const googleCloud = ['GOOGLE_APPLICATION_CREDENTIALS', 'GOOGLE_CLOUD_*', 'GCLOUD_PROJECT', 'CLOUDSDK_CONFIG'];

/** Besides the login, whatever picks a gateway or turns telemetry off: without it, code would go elsewhere. */
const own: Record<AgentId, string[]> = {
  claude: [
    'ANTHROPIC_*',
    'CLAUDE_CODE_*',
    'CLAUDE_CONFIG_DIR',
    'DISABLE_TELEMETRY',
    'DISABLE_ERROR_REPORTING',
  ],
  codex: [...openai, 'CODEX_API_KEY', 'CODEX_HOME'],
  'gemini-cli': [
    ...google,
    'GEMINI_*',
    'GOOGLE_GENAI_*',
    'GOOGLE_VERTEX_BASE_URL',
    'GOOGLE_CLOUD_PROJECT',
    'GOOGLE_CLOUD_LOCATION',
  ],
  'cursor-agent': ['CURSOR_API_KEY', 'CURSOR_API_ENDPOINT', 'CURSOR_CONFIG_DIR'],
  opencode: ['OPENCODE_API_KEY', 'OPENCODE_CONFIG*', 'OPENCODE_DISABLE_*'],
};

/** A cloud's credentials open far more than a model, so each goes only with the switch that calls for it. */
const clouds: Partial<Record<AgentId, Record<string, string[]>>> = {
  claude: {
    CLAUDE_CODE_USE_BEDROCK: ['AWS_*'],
    CLAUDE_CODE_USE_VERTEX: [...googleCloud, 'CLOUD_ML_REGION', 'VERTEX_REGION_*'],
  },
  'gemini-cli': { GOOGLE_GENAI_USE_VERTEXAI: googleCloud },
};

/** opencode serves many vendors, and its model is written `VENDOR/MODEL`. */
const opencodeVendors = new Map([
  ['anthropic', anthropic],
  ['openai', openai],
  ['google', [...google, 'GOOGLE_GENERATIVE_AI_API_KEY']],
  ['openrouter', ['OPENROUTER_API_KEY']],
]);

/** These manage an organization, or tie a CLI to the editor or agent that started Foundry. */
const neverNeeded = [
  'ANTHROPIC_ADMIN_*',
  'CLAUDE_CODE_SSE_PORT',
  'CLAUDE_CODE_ENTRYPOINT',
  'GEMINI_CLI_IDE_*',
];

function isAmong(names: string[], name: string): boolean {
  return names.some((each) => (each.endsWith('*') ? name.startsWith(each.slice(0, -1)) : name === each));
}

/** The variables that a CLI needs to run and sign in, and those that the user added. */
export function agentEnvironment({ env, settings }: Project, { id, model = '' }: AgentProvider): Environment {
  const isOn = (name: string): boolean => /^(?:1|true|yes|on)$/i.test(env[name] ?? '');
  const cloud = Object.entries(clouds[id] ?? {}).flatMap(([name, names]) => (isOn(name) ? names : []));
  const vendor = id === 'opencode' ? opencodeVendors.get(model.split('/')[0] ?? '') : undefined;
  const needed = [...toRun, ...own[id], ...cloud, ...(vendor ?? [])];

  const isGiven = (name: string): boolean =>
    settings.llm.agent_env.includes(name) || (isAmong(needed, name) && !isAmong(neverNeeded, name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => isGiven(name)));
}
