import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { Webhook } from 'standardwebhooks';

export interface Receiver {
  url: string;
  secret: string;
}

export interface Message {
  id: string;
  type: string;
  at: Date;
  data: object;
}

export const PATIENCE_MS = 10_000;

/**
 * One attempt, signed by the Standard Webhooks convention. Gives why it failed, if it did. No redirect is followed, and
 * of the receiver's words only its status is read: even an error's message can quote its certificate.
 */
export function post({ url, secret }: Receiver, message: Message, signal: AbortSignal): Promise<string | undefined> {
  const { id, type, at, data } = message;
  const body = JSON.stringify({ type, timestamp: at.toISOString(), data });
  const now = new Date();
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Landfall',
    'webhook-id': id,
    'webhook-timestamp': Math.floor(now.getTime() / 1000),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  };
  return new Promise<string | undefined>((resolve) => {
    const request = url.startsWith('https:') ? httpsRequest : httpRequest;
    const outgoing = request(url, { method: 'POST', headers, signal, agent: false });
    const timer = setTimeout(() => end(`no answer in ${PATIENCE_MS / 1000} s`), PATIENCE_MS);
    const end = (failure?: string): void => {
      clearTimeout(timer);
      resolve(failure);
      outgoing.destroy();
    };
    outgoing.on('response', ({ statusCode = 0 }) => end(statusCode < 300 ? undefined : `HTTP ${statusCode}`));
    outgoing.on('error', ({ code }: NodeJS.ErrnoException) => end(code ?? 'no connection'));
    outgoing.end(body);
  }).catch(() => 'its address cannot be used');
}
