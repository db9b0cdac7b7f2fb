import type { Command } from 'commander';
import type { RepoOption } from '../admin/administer';
import type { AuditOptions } from '../admin/audit';
import { declare, duration, integer, repoOption, type Runs } from './declaration';

const runners = (): Promise<typeof import('../admin/runners')> => import('../admin/runners');
const boundaries = (): Promise<typeof import('../admin/boundaries')> => import('../admin/boundaries');
const limits = (): Promise<typeof import('../admin/limits')> => import('../admin/limits');

export function declareRunnerCommands(admin: Command, runs: Runs): void {
  const runner = declare(admin, 'runner', 'List and drain runners', 'landfall admin runner list');

  declare(runner, 'list', 'List the runners', 'landfall admin runner list').action(
    runs(async () => (await runners()).listRunners()),
  );
  declare(
    runner,
    'drain <name>',
    'Let a runner finish its jobs, and give it no more',
    'landfall admin runner drain build-3',
  ).action(runs(async (name: string) => (await runners()).markRunner('drain', name)));
  declare(runner, 'undrain <name>', 'Give it jobs again', 'landfall admin runner undrain build-3').action(
    runs(async (name: string) => (await runners()).markRunner('undrain', name)),
  );
}

export function declareBoundaryCommands(admin: Command, runs: Runs): void {
  const boundary = declare(admin, 'boundary', 'See and break the holds on checkouts', 'landfall admin boundary list');

  declare(boundary, 'list', 'List the commands that hold a boundary', 'landfall admin boundary list')
    .addOption(repoOption('all'))
    .action(runs(async (options: RepoOption) => (await boundaries()).listBoundaries(options)));
  declare(
    boundary,
    'break <effort>',
    "Take an effort's boundary from its holder",
    'landfall admin boundary break fix-login',
  )
    .addOption(repoOption())
    .action(runs(async (effort: string, options: RepoOption) => (await boundaries()).breakBoundary(effort, options)));
}

export function declareLimitCommands(admin: Command, runs: Runs): void {
  const limit = declare(admin, 'limit', 'See and change the limits, with no restart', 'landfall admin limit list');

  declare(limit, 'list', 'List the limits', 'landfall admin limit list').action(
    runs(async () => (await limits()).listLimits()),
  );
  declare(limit, 'set <name>', 'Store a limit', 'landfall admin limit set pack_bytes 1073741824')
    .argument('<value>', 'a whole number', integer(1))
    .action(runs(async (name: string, value: number) => (await limits()).setLimit(name, value)));
  declare(
    limit,
    'reset <name>',
    'Go back to its variable or its default',
    'landfall admin limit reset pack_bytes',
  ).action(runs(async (name: string) => (await limits()).resetLimit(name)));
}

export function declareUpkeepCommands(admin: Command, runs: Runs): void {
  declare(admin, 'prune', 'Delete the stored objects that nothing needs', 'landfall admin prune')
    .addOption(repoOption('all'))
    .action(runs(async (options: RepoOption) => (await import('../admin/prune')).pruneRepositories(options)));

  declare(
    admin,
    'audit',
    "Read admins' actions and owners' decisions, newest first",
    'landfall admin audit --outcome refused --since 7d',
  )
    .addOption(repoOption('all'))
    .option('--actor <name>', 'only those of this name')
    .option('--operation <name>', 'only this operation, or those under it, such as admin.secrets')
    .option('--outcome <code>', 'ok, refused, or one error code')
    .option('--since <duration>', 'only the most recent', duration)
    .option('--before <id>', 'only entries older than this one', integer(1))
    .option('--limit <number>', 'how many to show', integer(1, 200), 50)
    .action(runs(async (options: AuditOptions) => (await import('../admin/audit')).readAudit(options)));
}
