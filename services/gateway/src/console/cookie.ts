import { CONSOLE_KEY_HEADER } from '@landfall/contracts';
import type { FastifyRequest } from 'fastify';
import { bearerOf, header } from '../http/exchange';
import type { ReadersPass, SessionPass } from './sessions.service';

/** Who is calling the API: a token, or the console. A request that another page made a browser send is neither. */
export function credentialOf(request: FastifyRequest): string | SessionPass | undefined {
  return bearerOf(request) ?? passOf(request);
}

export function readersPassOf(request: FastifyRequest): ReadersPass | undefined {
  const cookie = cookieOf(request);
  return cookie === undefined ? undefined : { cookie, toRead: true };
}

export function passOf(request: FastifyRequest): SessionPass | undefined {
  const [cookie, key] = [cookieOf(request), header(request, CONSOLE_KEY_HEADER)];
  return cookie === undefined || key === undefined ? undefined : { cookie, key };
}

/** The browser says where the page came from, so this is right behind a proxy that ends TLS and tells us nothing. */
export function setCookie(request: FastifyRequest, value: string, lifeMs: number): string {
  const secure = header(request, 'origin')?.startsWith('https:') ? '; Secure' : '';
  return `${nameFor(request)}=${value}; Path=/; Max-Age=${lifeMs / 1000}; HttpOnly; SameSite=Strict${secure}`;
}

function cookieOf(request: FastifyRequest): string | undefined {
  return new RegExp(`(?:^|; *)${nameFor(request)}=([\\w-]+)`).exec(request.headers.cookie ?? '')?.[1];
}

/** Two servers on one host share a browser's cookies, and must not sign each other out. */
function nameFor(request: FastifyRequest): string {
  const port = /:(\d+)$/.exec(request.headers.host ?? '')?.[1];
  return port ? `landfall-session-${port}` : 'landfall-session';
}
