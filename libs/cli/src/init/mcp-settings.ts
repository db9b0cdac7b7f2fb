import { isUtf8 } from 'node:buffer';
import { applyEdits, modify, parse as parseJson, type ParseError } from 'jsonc-parser';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { z } from 'zod';

const NAME = 'landfall';
const LAUNCH = { command: 'landfall', args: ['mcp'] };

/** Codex gives a server only a few of its own variables, unless the rest are named. These choose the login. */
const FORWARDED = ['LANDFALL_HOME', 'LANDFALL_URL', 'LANDFALL_TOKEN', 'XDG_DATA_HOME'];

const servers = z.record(z.string(), z.unknown()).default({});

/**
 * The settings with Landfall's server among them, and all else as it was written. An entry of that name is someone's
 * choice, and stays. It gives nothing for a file that it cannot safely add to.
 */
export function withServer(path: string, file: Buffer = Buffer.alloc(0)): Buffer | undefined {
  if (!isUtf8(file)) return undefined;
  const [, mark = '', text = ''] = /^(\uFEFF?)([^]*)$/.exec(file.toString()) ?? [];
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const edited = path.endsWith('.toml') ? inToml(text, eol) : inJson(text.trim() ? text : `{}${eol}`, eol);
  return edited === undefined ? undefined : Buffer.from(mark + edited);
}

function inJson(text: string, eol: string): string | undefined {
  const errors: ParseError[] = [];
  const settings = z.object({ mcpServers: servers }).safeParse(parseJson(text, errors, { allowTrailingComma: true }));
  if (errors.length > 0 || !settings.success) return undefined;
  if (NAME in settings.data.mcpServers) return text;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { eol, insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  return applyEdits(text, modify(text, ['mcpServers', NAME], { type: 'stdio', ...LAUNCH }, { formattingOptions }));
}

/** Writing the parsed file back would lose its comments, so the table is appended, and the whole is read again. */
function inToml(text: string, eol: string): string | undefined {
  const table = stringifyToml({ mcp_servers: { [NAME]: { ...LAUNCH, env_vars: FORWARDED } } });
  const gap = text === '' ? '' : text.endsWith('\n') ? eol : eol + eol;
  return [text, text + gap + table.replaceAll('\n', eol)].find(namesServer);
}

function namesServer(toml: string): boolean {
  try {
    return NAME in servers.parse(parseToml(toml).mcp_servers);
  } catch {
    return false;
  }
}
