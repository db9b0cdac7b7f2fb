import { basename } from 'node:path';
import { refuse, type Verb } from '@landfall/contracts/plain';
import { SESSION_VARIABLE } from '../journal/marker';
import { type Reply, say } from '../terminal/reply';
import { type Child, type ChildOptions, type Exited, handOverTerminal, type Words } from './child';
import { withoutOwnersToken } from './inheritance';
import { editing, usersEditor, usersShell } from './programs';
import { findVenue, runAt, type Venue } from './venue';

export interface AgentOptions extends ChildOptions {
  effort?: string;
}

export async function shell(effort: string | undefined, options: ChildOptions): Promise<Reply> {
  const venue = await findVenue(effort);
  return venue.ok ? openShell('shell', venue.data, options) : venue;
}

export async function edit(effort: string | undefined, options: ChildOptions): Promise<Reply> {
  const venue = await findVenue(effort);
  return venue.ok ? openEditor('edit', venue.data, options) : venue;
}

export async function agent(words: Words, { effort, json }: AgentOptions): Promise<Reply> {
  const venue = await findVenue(effort);
  return venue.ok ? openAgent('agent', venue.data, words, { json }) : venue;
}

export function openShell(verb: Verb, venue: Venue, options: ChildOptions): Promise<Exited> {
  say(`A shell in ${venue.path}. Type exit to leave it.`);
  return open(verb, venue, undefined, { words: [usersShell()], ...options });
}

export async function openEditor(verb: Verb, venue: Venue, options: ChildOptions): Promise<Exited> {
  const editor = usersEditor();
  if (editor)
    return open(verb, venue, undefined, { words: editing(editor), env: await withoutOwnersToken(venue), ...options });
  return refuse('not_found', 'No editor was found, so nothing was started. Name one in VISUAL or EDITOR.');
}

export async function openAgent(verb: Verb, venue: Venue, words: Words, options: ChildOptions): Promise<Exited> {
  const env = await withoutOwnersToken(venue);
  return open(verb, venue, basename(words[0]), { words, env, ...options });
}

function open(verb: Verb, venue: Venue, detail: string | undefined, child: Omit<Child, 'directory'>): Promise<Exited> {
  return runAt(venue, { verb, detail }, (id) =>
    handOverTerminal(verb, {
      ...child,
      directory: venue.path,
      env: { ...child.env, [SESSION_VARIABLE]: id, LANDFALL_EFFORT: venue.effort ?? undefined },
    }),
  );
}
