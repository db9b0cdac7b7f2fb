import type { Role, TokenView } from '@landfall/contracts';
import { everyPage } from '../server/pages';
import { type Reply, shown } from '../terminal/reply';
import { headline, paint, table } from '../terminal/style';
import { administer } from './administer';

export interface TokenOptions {
  role: Role;
  name: string;
  repo?: string[];
  ttl?: number;
}

export async function createToken({ role, name, repo, ttl }: TokenOptions): Promise<Reply> {
  const made = await administer((admin) =>
    admin.call('admin.tokens.create', { role, name, repositories: repo, ttl_ms: ttl }),
  );
  return shown(made, (token) => [
    headline(`Made a token for ${paint.bold(token.name)} (${token.role}). It is shown only this once.`),
    paint.dim(`  id ${token.id}, expires ${expiryOf(token)}`),
    '',
    token.token,
  ]);
}

export async function listTokens(): Promise<Reply> {
  const listed = await administer((admin) => everyPage('tokens', (page) => admin.call('admin.tokens', page)));
  return shown(listed, ({ tokens }) =>
    table(
      tokens.map((token) => [
        token.id,
        token.name,
        token.role,
        token.repositories?.join(', ') ?? 'all',
        expiryOf(token),
      ]),
      ['ID', 'NAME', 'ROLE', 'REPOSITORIES', 'EXPIRES'],
    ),
  );
}

export async function revokeToken(id: string): Promise<Reply> {
  return shown(await administer((admin) => admin.call('admin.tokens.revoke', { id })), ({ name, role }) => [
    headline(`Revoked the token of ${paint.bold(name)} (${role}).`),
  ]);
}

function expiryOf({ revoked, expires_at }: TokenView): string {
  return revoked ? paint.red('revoked') : (expires_at?.slice(0, 10) ?? 'never');
}
