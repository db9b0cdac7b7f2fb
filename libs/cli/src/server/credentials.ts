import type { Login } from '@landfall/client';
import { type Outcome, refuse, step, succeed } from '@landfall/contracts/plain';

/** One spelling for each server, so that two addresses can be compared. */
export function serverUrl(text: string): Outcome<string> {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return succeed(url.origin + url.pathname.replace(/\/+$/, ''));
  return refuse('invalid_arguments', `${text} is not an http or https URL. Nothing was sent.`, [
    step(['login', '--help'], 'to see an example'),
  ]);
}

/** The environment overrides the saved login, but a saved token goes only to the server that it was saved for. */
export function chooseLogin(env: NodeJS.ProcessEnv, saved: Login | undefined): Outcome<Login> {
  const named = env.LANDFALL_URL || saved?.url;
  if (!named) {
    return refuse('unauthenticated', 'There is no login yet, so nothing was done. For a cluster: landfall login URL', [
      step(['up', '--detach'], 'to start a server on this machine'),
    ]);
  }
  const url = serverUrl(named);
  if (!url.ok) return url;
  const token = env.LANDFALL_TOKEN?.trim() || (saved?.url.replace(/\/+$/, '') === url.data ? saved.token : undefined);
  if (token && /^[!-~]+$/.test(token)) return succeed({ url: url.data, token });
  const lack = token ? 'The token holds characters that no token has' : `There is no token for ${url.data}`;
  return refuse('unauthenticated', `${lack}, so nothing was sent. Set LANDFALL_TOKEN, or log in.`, [
    step(['login', url.data], 'to save a token for this server'),
  ]);
}
