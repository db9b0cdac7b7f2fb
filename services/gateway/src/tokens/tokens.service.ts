import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { type Actor, type Outcome, type Refusal, refuse, step, succeed } from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { type GatewaySettings, SETTINGS } from '../settings';
import { Token } from './token.entity';

export interface Caller {
  actor: Actor;
  tokenId: string;
  secret: string;
  /** It showed a console session, which stands for the token. */
  inBrowser?: true;
}

@Injectable()
export class Tokens implements OnModuleInit {
  constructor(
    private readonly database: Database,
    @Inject(SETTINGS) private readonly settings: GatewaySettings,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.configure('admin', this.settings.adminToken);
    await this.configure('runner', this.settings.runnerToken);
  }

  async identify(secret: string | undefined): Promise<Outcome<Caller>> {
    if (!secret) return unauthenticated('The request carries no token.');
    const [token] = await this.database.sql<Token>`SELECT * FROM tokens WHERE hash = ${hashOf(secret)}`;
    return token ? callerOf(token, secret) : unauthenticated('This server does not know the token.');
  }

  async issue(actor: Actor, ttlMs: number): Promise<{ token: Token; secret: string }> {
    const secret = `lf_${randomBytes(32).toString('base64url')}`;
    const createdAt = new Date();
    const token: Token = {
      ...actor,
      id: randomUUID(),
      hash: hashOf(secret),
      configured: false,
      revoked: false,
      createdAt,
      expiresAt: new Date(createdAt.getTime() + ttlMs),
    };
    await this.database.entities.insert(Token, token);
    return { token, secret };
  }

  private async configure(role: 'admin' | 'runner', secret: string | undefined): Promise<void> {
    const hash = secret ? hashOf(secret) : '';
    await this.database.sql`DELETE FROM tokens WHERE configured AND role = ${role} AND hash <> ${hash}`;
    if (!secret) return;
    await this.database.sql`
      INSERT INTO tokens (id, hash, name, role, configured) VALUES (${randomUUID()}, ${hash}, ${role}, ${role}, true)
      ON CONFLICT (hash) DO NOTHING`;
  }
}

export function callerOf({ id, name, role, repositories, revoked, expiresAt }: Token, secret: string): Outcome<Caller> {
  if (revoked) return unauthenticated('The token was revoked.');
  if (expiresAt && expiresAt <= new Date()) return unauthenticated('The token has expired.');
  return succeed({ actor: { name, role, repositories }, tokenId: id, secret });
}

export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

function unauthenticated(cause: string): Refusal {
  return refuse('unauthenticated', `${cause} Nothing was changed.`, [
    step(['login', 'URL'], 'with a token from an admin'),
    step(['up', '--detach'], 'if the server runs on this machine, which renews the login'),
  ]);
}
