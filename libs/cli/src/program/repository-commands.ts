import { type Command, InvalidArgumentError } from 'commander';
import type { InitOptions } from '../init/init';
import type { Approval } from '../repository/approve';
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

  declare(program, 'line', 'Show the landing queue', 'landfall line').action(
    runs(async () => (await import('../repository/line')).line()),
  );

  declare(program, 'approve', 'As an owner, let exact commits land', 'landfall approve fix-login@3f2a9c1')
    .argument('<effort@commit...>', 'a submission, with at least 7 digits of its commit', approvals)
    .action(runs(async (wanted: Approval[]) => (await import('../repository/approve')).approve(wanted)));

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

function approvals(text: string, earlier: Approval[] = []): Approval[] {
  const [, effort, commit] = /^(.+)@([0-9a-f]{7,40})$/.exec(text) ?? [];
  if (!effort || !commit) throw new InvalidArgumentError('Write EFFORT@COMMIT, as landfall line shows them.');
  return [...earlier, { effort, commit }];
}
