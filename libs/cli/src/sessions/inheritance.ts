import { say } from '../terminal/reply';
import type { Venue } from './venue';

/**
 * What to change in the environment of a child that agents write or steer. With an owner's token it could approve its
 * own work, so a token is passed on only if the server says that it is not one.
 */
export async function withoutOwnersToken({ remote }: Pick<Venue, 'remote'>): Promise<NodeJS.ProcessEnv> {
  if (!process.env.LANDFALL_TOKEN) return {};
  const caller = remote.ok ? await remote.data.server.briefly().call('whoami', {}) : remote;
  if (caller.ok && ['agent', 'viewer'].includes(caller.data.role)) return {};
  say(`LANDFALL_TOKEN ${caller.ok ? 'is' : 'may be'} an owner's, so it is not passed on.`);
  return { LANDFALL_TOKEN: undefined };
}
