/** What git, its hook runners, editors, shells and agent CLIs obey outside the sandbox once it is checked out. */
const obeyed =
  `.git .gitattributes .gitmodules .githooks .husky .pre-commit-config.yaml lefthook.yml .lefthook.yml
  .envrc .vscode .mcp.json .foundry foundry-mcp.toml .claude .codex .gemini .cursor .opencode opencode.json
  opencode.jsonc`.split(/\s+/);

/** Why no mission may change a path of its workspace, if so. */
export function offLimits(path: string): string | undefined {
  const parts = path.toLowerCase().split('/');
  if (parts[0] === '..') return `${path} is outside the project`;
  return parts.some((part) => obeyed.includes(part))
    ? `${path} configures programs that run outside the sandbox`
    : undefined;
}
