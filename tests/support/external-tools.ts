import { grantedTools } from '../../src/core/mcp-client/granted-tools.ts';
import { projectOf } from './project.ts';
import { repository } from './repository.ts';

/** What the researcher gets from one server, called `s`, under the user's own settings. */
export async function granted(
  t,
  server,
  { grants = ['s/*'], env = {}, timeout = 30, department = 'researcher' } = {},
) {
  const repo = repository(t, {}, { git: false });
  const project = projectOf(t, repo, {
    FOUNDRY_MCP_EXTERNAL_SERVERS: JSON.stringify({ s: server }),
    FOUNDRY_MCP_EXTERNAL_GRANTS: JSON.stringify({ researcher: grants }),
    FOUNDRY_MCP_EXTERNAL_TIMEOUT: String(timeout),
    ...env,
  });

  const found = await grantedTools(project, department);
  t.after(() => found.close());

  const call = (name, args = {}, signal?) =>
    found.tools.find((tool) => tool.name === `s/${name}`).call(args, signal);
  return { ...found, repo, call, names: found.tools.map(({ name }) => name) };
}
