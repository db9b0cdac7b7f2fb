import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { refuse, step, succeed } from '@landfall/contracts/plain';
import { interrupted } from '../program/interruption';
import { askSecret, canAsk } from '../terminal/questions';
import { type Reply, shown } from '../terminal/reply';
import { headline, paint } from '../terminal/style';
import { chooseLogin, serverUrl } from './credentials';
import { saveLogin } from './home';
import { Server } from './server';

export async function login(address: string): Promise<Reply> {
  const url = serverUrl(address);
  if (!url.ok) return url;
  const token = process.env.LANDFALL_TOKEN || (await readToken(url.data));
  if (!token?.trim()) {
    return refuse('invalid_arguments', 'No token was given, so the saved login is untouched.', [
      step(['login', url.data], 'with the token on standard input, or in LANDFALL_TOKEN'),
    ]);
  }
  const chosen = chooseLogin({ LANDFALL_URL: url.data, LANDFALL_TOKEN: token }, undefined);
  if (!chosen.ok) return chosen;
  const who = await new Server(chosen.data).call('whoami', {});
  if (!who.ok) return who;

  saveLogin(chosen.data);
  const { name, role, repositories } = who.data;
  const next = [step(['doctor'], 'in a clone, to check that all is ready')];
  return shown(succeed({ url: url.data, name, role, repositories }, next), (data) => [
    headline(`Logged in to ${data.url} as ${paint.bold(data.name)} (${data.role})`),
  ]);
}

async function readToken(url: string): Promise<string | undefined> {
  if (canAsk()) return askSecret(`Token for ${url}`);
  // With no prompt to hide it, a token typed at a terminal would be echoed.
  return process.stdin.isTTY ? undefined : text(addAbortSignal(interrupted, process.stdin));
}
