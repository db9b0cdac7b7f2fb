import type { Command } from 'commander';
import type { AcceptOptions } from '../efforts/accept';
import type { DoneOptions } from '../efforts/done';
import type { LogsOptions } from '../efforts/logs';
import type { StartOptions } from '../efforts/start';
import type { WaitOptions } from '../waiting/deadline';
import { declare, each, integer, type Runs, waitOption, withAnswers } from './declaration';

export function declareEffortCommands(program: Command, runs: Runs): void {
  declare(program, 'start <name>', 'Make an effort in a new worktree at the trunk', 'landfall start fix-login')
    .option('--path <dir>', 'where to put it (default: beside this clone, in CLONE.efforts/NAME)')
    .option('--clone', 'make a self-contained clone, for a sandboxed agent')
    .option('--resume', 'pick up an effort or a branch that exists, and run setup again')
    .action(
      runs(async (name: string, options: StartOptions) => (await import('../efforts/start')).start(name, options)),
    );

  declare(program, 'status', 'Show this effort, or the fleet, with the next step', 'landfall status --all')
    .option('--all', 'show every effort')
    .action(runs(async (options: { all?: boolean }) => (await import('../efforts/status')).status(options)));

  declare(program, 'update', 'Merge the trunk into this effort, and regenerate', 'landfall update').action(
    runs(async () => (await import('../efforts/update')).update()),
  );

  withAnswers(
    declare(program, 'done', 'Gate the clean HEAD on a runner, and record a Proof', 'landfall done --wait 10m'),
  )
    .option('--rerun', 'run the jobs again, although nothing has changed')
    .addOption(waitOption())
    .action(runs(async (options: DoneOptions) => (await import('../efforts/done')).done(options)));

  withAnswers(
    declare(
      program,
      'accept',
      'Submit the proven HEAD and land it, or answer its landing',
      'landfall accept --message "Fix the login form"',
    ),
  )
    .option('-m, --message <text>', 'the message of its commit on the trunk')
    .option('--confirmed', "give an owner's authority for this commit")
    .option('--variance <id>', 'with --confirmed: land although this checkpoint is unmet; name each', each)
    .option('--composition <receipt>', 'the receipt that was served with the questions')
    .addOption(waitOption())
    .action(runs(async (options: AcceptOptions) => (await import('../efforts/accept')).accept(options)));

  declare(program, 'await', "Wait for the outcome of this effort's gate or landing", 'landfall await --wait 5m')
    .addOption(waitOption())
    .action(runs(async (options: WaitOptions) => (await import('../efforts/await')).awaitOutcome(options)));

  declare(program, 'logs [job]', "Show the output of this effort's latest jobs", 'landfall logs test --follow')
    .option('-f, --follow', 'keep printing until they end')
    .option('--run <number>', 'show one run, of any effort', integer(1))
    .action(
      runs(async (job: string | undefined, options: LogsOptions) =>
        (await import('../efforts/logs')).logs(job, options),
      ),
    );

  declare(program, 'cancel', "Stop this effort's gate or landing", 'landfall cancel').action(
    runs(async () => (await import('../efforts/take-back')).cancel()),
  );

  declare(program, 'withdraw', "Take this effort's submission back", 'landfall withdraw').action(
    runs(async () => (await import('../efforts/take-back')).withdraw()),
  );

  const worktree = declare(program, 'worktree', 'Discard an effort, or reclaim leftovers', 'landfall worktree prune');

  declare(
    worktree,
    'drop [effort]',
    'Discard an effort, keeping a recovery ref',
    'landfall worktree drop fix-login',
  ).action(runs(async (effort: string | undefined) => (await import('../efforts/drop')).drop(effort)));

  declare(
    worktree,
    'prune',
    'Forget deleted worktrees, and delete unneeded snapshots',
    'landfall worktree prune',
  ).action(runs(async () => (await import('../repository/prune')).prune()));
}
