import { randomBytes } from 'node:crypto';
import { type Outcome, type Output, type Refusal, refuse, step, succeed } from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import type { Token } from '../tokens/token.entity';
import { type Caller, callerOf, hashOf } from '../tokens/tokens.service';

/**
 * What a browser shows. Cookies ignore ports, so any other server on the host may be sent the cookie, and any page on
 * the host may have it sent here. The key is kept where only the console's own origin can read it, and the API needs both.
 */
export interface SessionPass {
  cookie: string;
  key: string;
}

/** The cookie alone, which is all that a navigation carries. It is enough to read a review, and for nothing else. */
export interface ReadersPass {
  cookie: string;
  toRead: true;
}

export const LINK_PREFIX = 'lfl_';
const LINK_MS = 5 * 60_000;
export const SESSION_MS = 12 * 3_600_000;

/** One-time links and the sessions that they open. Each stands for a token, and is good only while that token is. */
@Injectable()
export class Sessions {
  constructor(private readonly database: Database) {}

  async link(tokenId: string): Promise<Output<'console.link'>> {
    const code = LINK_PREFIX + randomSecret();
    const expiresAt = new Date(Date.now() + LINK_MS);
    await this.database.sql`
      WITH lapsed AS (DELETE FROM console_links WHERE expires_at < now())
      INSERT INTO console_links (hash, token_id, expires_at) VALUES (${hashOf(code)}, ${tokenId}, ${expiresAt})`;
    return { code, expires_at: expiresAt.toISOString() };
  }

  async redeem(code: string): Promise<Outcome<Caller>> {
    const [token] = await this.database.sql<Token>`
      WITH spent AS (DELETE FROM console_links WHERE hash = ${hashOf(code)} RETURNING *)
      SELECT tokens.* FROM spent JOIN tokens ON id = token_id WHERE spent.expires_at > now()`;
    return token ? callerOf(token, code) : signedOut('That link has been used, or has expired.');
  }

  async open({ tokenId }: Caller): Promise<SessionPass> {
    const pass = { cookie: randomSecret(), key: randomSecret() };
    await this.database.sql`
      WITH lapsed AS (DELETE FROM console_sessions WHERE expires_at < now())
      INSERT INTO console_sessions (hash, key_hash, token_id, expires_at)
      VALUES (${hashOf(pass.cookie)}, ${hashOf(pass.key)}, ${tokenId}, now() + ${SESSION_MS} * interval '1 ms')`;
    return pass;
  }

  async identify(pass: SessionPass | ReadersPass): Promise<Outcome<Caller>> {
    const [token] = await this.database.sql<Token & { keyHash: string }>`
      SELECT tokens.*, key_hash FROM console_sessions session JOIN tokens ON id = token_id
      WHERE session.hash = ${hashOf(pass.cookie)} AND session.expires_at > now()`;
    if (!token || ('key' in pass && token.keyHash !== hashOf(pass.key))) return signedOut('The session has ended.');
    const caller = callerOf(token, pass.cookie);
    return caller.ok ? succeed({ ...caller.data, inBrowser: true }) : caller;
  }

  async close({ cookie, key }: SessionPass): Promise<void> {
    await this.database.sql`DELETE FROM console_sessions WHERE hash = ${hashOf(cookie)} AND key_hash = ${hashOf(key)}`;
  }
}

function randomSecret(): string {
  return randomBytes(32).toString('base64url');
}

function signedOut(cause: string): Refusal {
  return refuse('unauthenticated', `${cause} Nothing was changed.`, [step(['console'], 'for a new link')]);
}
