import type { Command } from 'commander';
import type { UpOptions } from '../server/up';
import { declare, integer, type Runs } from './declaration';

export function declareServerCommands(program: Command, runs: Runs): void {
  declare(program, 'up', 'Start the embedded server, and save a login', 'landfall up --detach --slots 4')
    .option('-d, --detach', 'run it in the background, and return once it is ready')
    .option('--port <number>', 'its port on loopback; 0 picks a free one (default: 7420)', integer(0, 65_535))
    .option('--slots <number>', 'how many jobs may run at once', integer(1))
    .action(runs(async (options: UpOptions) => (await import('../server/up')).up(options)));

  declare(program, 'down', 'Stop the embedded server', 'landfall down').action(
    runs(async () => (await import('../server/down')).down()),
  );

  declare(
    program,
    'login <url>',
    'Save a login to a cluster',
    'landfall login https://landfall.example.com < token.txt',
  )
    .addHelpText('after', '\nThe token comes from LANDFALL_TOKEN, standard input or a hidden prompt.')
    .action(runs(async (url: string) => (await import('../server/login')).login(url)));
}
