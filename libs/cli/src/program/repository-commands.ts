import type { Command } from 'commander';
import type { InitOptions } from '../init/init';
import type { WaitOptions } from '../waiting/deadline';
import { declare, type Runs, waitOption } from './declaration';

export function declareRepositoryCommands(program: Command, runs: Runs): void {
  declare(
    program,
    'init',
    'Register this repository, and write its landfall.toml',
    "landfall init --land --pre-authorize '**'",
  )
    .option('--land', 'gate landfall.toml and land it, if the trunk has none')
    .option('--pre-authorize <glob...>', 'paths that may land without an owner (default: none)')
    .addOption(waitOption())
    .action(runs(async (options: InitOptions) => (await import('../init/init')).init(options)));

  declare(
    program,
    'verify [commit]',
    "Check a landed commit's signed Proof (default: the trunk's tip)",
    'landfall verify 3f2a9c1',
  )
    .addOption(waitOption())
    .action(
      runs(async (commit: string | undefined, options: WaitOptions) =>
        (await import('../verify/verify')).verify(commit, options),
      ),
    );

  declare(program, 'doctor', 'Check git, login, configuration, upstream and runners', 'landfall doctor').action(
    runs(async () => (await import('../repository/doctor')).doctor()),
  );
}
