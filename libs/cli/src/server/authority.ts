import { type Outcome, refuse, succeed } from '@landfall/contracts/plain';
import { askText, canAsk } from '../terminal/questions';
import { serverUrl } from './credentials';
import { localAdminAt } from './embedded';
import { savedLogin } from './home';
import { connect, type Server } from './server';

const CONFIRMATION = 'yes';

/** `LANDFALL_TOKEN` if it is set, else the local admin token if the login is the embedded server, else the login. */
export async function connectAsAdmin(): Promise<Outcome<Server>> {
  if (process.env.LANDFALL_TOKEN) return connect();
  const url = serverUrl(process.env.LANDFALL_URL || (savedLogin()?.url ?? ''));
  const admin = url.ok ? await localAdminAt(url.data) : undefined;
  return admin ? succeed(admin) : connect();
}

/** Makes an owner's decision as the caller or, once a person has typed their consent, as the local admin. */
export async function asOwner<Data>(
  server: Server,
  decision: string,
  decide: (owner: Server) => Promise<Outcome<Data>>,
): Promise<Outcome<Data>> {
  const outcome = await decide(server);
  if (outcome.ok || outcome.error.code !== 'forbidden') return outcome;

  const admin = await localAdminAt(server.login.url);
  if (!admin || !canAsk()) {
    const how = `${admin ? 'at a terminal on this machine, or ' : ''}with their own token in LANDFALL_TOKEN`;
    const message = `${outcome.error.message}\nAn owner decides this by running the same command ${how}.`;
    return refuse('forbidden', message, outcome.next, outcome.data);
  }
  if (await confirms(`${decision} This is an owner's decision. Type ${CONFIRMATION} to make it.`)) return decide(admin);
  return refuse('forbidden', 'It was not confirmed, so nothing was decided.', outcome.next);
}

/** Only this unlocks the local admin token for an owner's decision. */
export async function confirms(question: string): Promise<boolean> {
  return (await askText(question))?.toLowerCase() === CONFIRMATION;
}
