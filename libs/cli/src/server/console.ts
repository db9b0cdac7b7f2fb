import { spawn } from 'node:child_process';
import { type Outcome, succeed } from '@landfall/contracts/plain';
import { findPlace } from '../checkout/place';
import { canAsk } from '../terminal/questions';
import { type Reply, shown } from '../terminal/reply';
import { paint } from '../terminal/style';
import { confirms } from './authority';
import { localAdminAt } from './embedded';
import { connect, type Server } from './server';

const DECIDERS = ['owner', 'admin'];
const QUESTION = 'Open the console as an owner, who can approve and reject? Press Enter only to watch, or type yes.';

export async function openConsole({ open }: { open: boolean }): Promise<Reply> {
  const login = connect();
  if (!login.ok) return login;
  const holder = await holderFor(login.data);
  if (!holder.ok) return holder;
  const { server, role } = holder.data;
  const [link, place] = await Promise.all([server.call('console.link', {}), findPlace()]);
  if (!link.ok) return link;

  // After the #, the code reaches no proxy's log and no other site.
  const url = `${server.login.url}/console/#/${place.ok ? place.data.repository : ''}?code=${link.data.code}`;
  if (open && canAsk()) browse(url);
  return shown(succeed({ url, role, expires_at: link.data.expires_at }), (data) => [
    data.url,
    paint.dim(
      `It signs one browser in, within five minutes, with the role ${data.role}${DECIDERS.includes(role) ? '' : ', which can watch but not decide'}.`,
    ),
  ]);
}

/** The login or, once a person has typed their consent, the local admin. */
async function holderFor(server: Server): Promise<Outcome<{ server: Server; role: string }>> {
  const me = await server.call('whoami', {});
  if (!me.ok) return me;
  const admin = DECIDERS.includes(me.data.role) || !canAsk() ? undefined : await localAdminAt(server.login.url);
  return succeed(
    admin && (await confirms(QUESTION)) ? { server: admin, role: 'admin' } : { server, role: me.data.role },
  );
}

/** With no browser to be had, the printed link will do. */
function browse(url: string): void {
  const opener = process.env.BROWSER || (process.platform === 'darwin' ? 'open' : 'xdg-open');
  spawn(opener, [url], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}
