import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { TrunkView } from '@landfall/contracts';
import { type NextStep, type Outcome, refuse, step, succeed } from '@landfall/contracts/plain';
import type { Git } from '@landfall/git';
import { fileAt } from '../checkout/config';
import { workingFile } from '../checkout/working-file';
import { askChoices, canAsk } from '../terminal/questions';
import type { Draft } from './land';
import { type McpClient, mcpClients } from './mcp-clients';
import { withServer } from './mcp-settings';

export interface McpOffer {
  configured: McpClient[];
  drafts: Draft[];
}

/** One agent's settings file: in the checkout, at its HEAD and on the trunk. */
interface Settings {
  client: McpClient;
  path: string;
  working?: Buffer;
  atHead?: Buffer;
  onTrunk?: Buffer;
}

/** Adds Landfall to the settings of the agents that are asked for. If it cannot do that for one, it writes none. */
export async function offerMcp(git: Git, trunk: TrunkView, asked: McpClient[] | undefined): Promise<Outcome<McpOffer>> {
  const clients = Object.keys(mcpClients) as McpClient[];
  const all = await Promise.all(clients.map((client) => readSettings(git, trunk, client)));
  const wanted = asked ?? (canAsk() && !all.some(isConfigured) ? await askForClients(clients) : []);

  const edits: [Settings, Buffer][] = [];
  for (const settings of all.filter((each) => wanted.includes(each.client) && !isConfigured(each))) {
    const edited = edit(settings, trunk, wanted);
    if (!edited.ok) return edited;
    edits.push([settings, edited.data]);
  }
  for (const [settings, content] of edits) {
    const file = join(git.directory, settings.path);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, content);
    settings.working = content;
  }
  const drafts = await Promise.all(all.map((settings) => draftsOf(git, settings)));
  return succeed({ configured: all.filter(isConfigured).map(({ client }) => client), drafts: drafts.flat() });
}

async function readSettings(git: Git, trunk: TrunkView, client: McpClient): Promise<Settings> {
  const { path } = mcpClients[client];
  const [working, atHead, onTrunk] = await Promise.all([
    workingFile(join(git.directory, path)),
    fileAt(git, 'HEAD', path),
    fileAt(git, trunk.commit, path),
  ]);
  return { client, path, working, atHead, onTrunk };
}

async function askForClients(clients: McpClient[]): Promise<McpClient[]> {
  const options = clients.map((value) => ({ value, label: mcpClients[value].label, hint: mcpClients[value].path }));
  return (
    (await askChoices('Which coding agents should have Landfall as MCP tools? Choose any, or none.', options)) ?? []
  );
}

function isConfigured({ path, working, onTrunk }: Settings): boolean {
  return [working, onTrunk].some((file) => file && same(withServer(path, file), file));
}

function edit({ path, working, atHead, onTrunk }: Settings, trunk: TrunkView, wanted: McpClient[]): Outcome<Buffer> {
  const again = (when: string): NextStep[] => [step(['init', '--mcp', ...wanted], when)];
  if (!same(atHead, onTrunk)) {
    const message = `${path} is different on ${trunk.branch}, so a change to it here would stop git from fast-forwarding. No file was written.`;
    return refuse('conflict', message, again(`in a checkout that is level with ${trunk.branch}`), { paths: [path] });
  }
  const edited = withServer(path, working);
  if (edited) return succeed(edited);
  const message = `${path} is malformed, or its list of servers cannot be added to. No file was written.`;
  return refuse('invalid_config', message, again('once it is mended'), { paths: [path] });
}

/** These files often hold secrets. One is landed only if it is the trunk's own, with Landfall's entry and nothing more. */
async function draftsOf(git: Git, { path, working, onTrunk }: Settings): Promise<Draft[]> {
  if (!working || same(working, onTrunk) || !same(working, withServer(path, onTrunk))) return [];
  // Status 0 is for an ignored file, and 128 for one beyond a symlink.
  const { code } = await git.attempt(['check-ignore', '--quiet', '--', path]);
  return code === 1 ? [{ path, content: working }] : [];
}

function same(one: Buffer | undefined, other: Buffer | undefined): boolean {
  return one && other ? one.equals(other) : one === other;
}
