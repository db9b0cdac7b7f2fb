import { expect, it } from '@jest/globals';
import { parse } from 'smol-toml';
import { withServer } from './mcp-settings';

const edited = (path: string, text: string) => withServer(path, Buffer.from(text))?.toString();

it('writes new settings', () => {
  expect(JSON.parse(String(withServer('.mcp.json')))).toEqual({
    mcpServers: { landfall: { type: 'stdio', command: 'landfall', args: ['mcp'] } },
  });
  expect(parse(String(withServer('config.toml')))).toMatchObject({
    mcp_servers: {
      landfall: { command: 'landfall', args: ['mcp'], env_vars: expect.arrayContaining(['LANDFALL_URL']) },
    },
  });
});

it.each([
  [
    'mcp.json',
    '\uFEFF{\r\n\t// Ours\r\n\t"id": 12345678901234567890,\r\n\t"mcpServers": {\r\n\t\t"a": {}',
    '\r\n\t}\r\n}',
  ],
  ['config.toml', '# Ours\r\nmodel = "x"\r\n[mcp_servers.a]\r\ncommand = "a"', ''],
])('only inserts into %s, and only once', (path, head, tail) => {
  const after = edited(path, head + tail) ?? '';

  expect(after.startsWith(head) && after.endsWith(tail)).toBe(true);
  expect(after).toContain('"landfall"');
  expect(after).not.toMatch(/[^\r]\n/);
  expect(edited(path, after)).toBe(after);
});

it.each([
  ['mcp.json', '{"mcpServers": {"landfall": {"command": "/opt/landfall"}}}'],
  ['config.toml', 'mcp_servers = { landfall = { command = "/opt/landfall" } }'],
])('keeps the entry that %s has', (path, text) => {
  expect(edited(path, text)).toBe(text);
});

it.each([
  ['mcp.json', '{"mcpServers": '],
  ['mcp.json', '[]'],
  ['mcp.json', '{"mcpServers": []}'],
  ['config.toml', 'model = '],
  ['config.toml', 'mcp_servers = { a = { command = "a" } }'],
])('declines %s when it holds %s', (path, text) => {
  expect(edited(path, text)).toBeUndefined();
});
