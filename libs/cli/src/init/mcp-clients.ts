/** Where each coding agent looks for a project's MCP servers. */
export const mcpClients = {
  claude: { label: 'Claude Code', path: '.mcp.json' },
  codex: { label: 'Codex', path: '.codex/config.toml' },
  cursor: { label: 'Cursor', path: '.cursor/mcp.json' },
};

export type McpClient = keyof typeof mcpClients;
