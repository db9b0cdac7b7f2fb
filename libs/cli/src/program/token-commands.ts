import { type Command, Option } from 'commander';
import type { Role } from '@landfall/contracts';
import type { TokenOptions } from '../admin/tokens';
import { declare, duration, type Runs } from './declaration';

// The schema that lists these is too slow to load for every command. The type keeps this copy complete.
const ROLES: Record<Role, true> = { viewer: true, agent: true, owner: true, issuer: true, admin: true, runner: true };

export function declareTokenCommands(admin: Command, runs: Runs): void {
  const token = declare(admin, 'token', 'Make, list and revoke tokens', 'landfall admin token list');

  declare(
    token,
    'create',
    'Make a token, which is shown once',
    'landfall admin token create --role agent --name build-agent --ttl 30d',
  )
    .addOption(new Option('--role <role>', 'what it may do').choices(Object.keys(ROLES)).makeOptionMandatory())
    .requiredOption('--name <name>', 'who holds it; efforts belong to this name')
    .option('--repo <repository...>', 'limit it to these repositories (default: all)')
    .option('--ttl <duration>', 'how long it lasts (default: 90d, or 1d from an issuer)', duration)
    .action(runs(async (options: TokenOptions) => (await import('../admin/tokens')).createToken(options)));

  declare(token, 'list', 'List the tokens', 'landfall admin token list').action(
    runs(async () => (await import('../admin/tokens')).listTokens()),
  );

  declare(
    token,
    'revoke <id>',
    'Revoke a token',
    'landfall admin token revoke 0b9d6c1e-52f7-4a0e-9f43-6d1c2a7e8b35',
  ).action(runs(async (id: string) => (await import('../admin/tokens')).revokeToken(id)));
}
