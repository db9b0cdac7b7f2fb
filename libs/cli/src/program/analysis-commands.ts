import { type Command, Option } from 'commander';
import type { LandscapeOptions, ScheduleOptions, StartOptions, TransferOptions } from '../analysis/runs';
import type { StatusOptions } from '../analysis/status';
import { declare, duration, integer, type Runs } from './declaration';
import { declareReviewCommands } from './review-commands';
import { declareWorkerCommands } from './worker-commands';

const starting = (): Promise<typeof import('../analysis/runs')> => import('../analysis/runs');
const watching = (): Promise<typeof import('../analysis/status')> => import('../analysis/status');

export function declareAnalysisCommands(program: Command, runs: Runs): void {
  const analysis = declare(
    program,
    'analysis',
    'Make and read verified reviews of the code',
    'landfall analysis start',
  );

  withCaps(
    ofRepository(
      declare(analysis, 'start', 'Freeze the trunk, and begin a run', 'landfall analysis start --since 3f2a9c1'),
    ),
  )
    .addOption(methodOption())
    .option('--since <commit>', 'dwell on what has landed since this commit')
    .action(runs(async (options: StartOptions) => (await starting()).start(options)));

  ofRepository(
    declare(
      analysis,
      'status [run]',
      "Show a run's stages, blockers and cost, and what it waits for",
      'landfall analysis status',
    ),
  )
    .option('--wait <duration>', 'wait up to this long for it to end', duration)
    .action(runs(async (run: string | undefined, options: StatusOptions) => (await watching()).status(run, options)));

  ofRepository(declare(analysis, 'runs', 'List the runs', 'landfall analysis runs')).action(
    runs(async (options: StatusOptions) => (await watching()).listRuns(options)),
  );

  declare(
    analysis,
    'cancel <run>',
    'Stop a run',
    'landfall analysis cancel 0b9d6c1e-52f7-4a0e-9f43-6d1c2a7e8b35',
  ).action(runs(async (run: string) => (await starting()).cancel(run)));

  declareWorkerCommands(analysis, runs);
  declareReviewCommands(analysis, runs);

  withCaps(
    declare(
      analysis,
      'transfer [review]',
      'Ask a worker what a review teaches about a question',
      'landfall analysis transfer --question "How should we retry?"',
    ),
  )
    .requiredOption('--question <text>', 'what you want to learn')
    .action(
      runs(async (review: string | undefined, options: TransferOptions) =>
        (await starting()).transfer(review, options),
      ),
    );

  withCaps(
    declare(
      analysis,
      'landscape <reviews...>',
      'Ask a worker for an account across reviews',
      'landfall analysis landscape shop@latest billing@latest',
    ),
  )
    .option('--question <text>', 'what to compare them on')
    .action(
      runs(async (reviews: string[], options: LandscapeOptions) => (await starting()).landscape(reviews, options)),
    );
}

export function declareScheduleCommand(admin: Command, runs: Runs): void {
  ofRepository(
    declare(
      admin,
      'analysis',
      'Have an analysis start after every so many landings',
      'landfall admin analysis --every 50',
    ),
  )
    .requiredOption('--every <number>', 'how many landings; 0 ends the schedule', integer(0, 1e9))
    .addOption(methodOption())
    .addOption(driverOption())
    .option('--since-last', 'dwell on what has landed since the last review by that method')
    .action(runs(async (options: ScheduleOptions) => (await starting()).schedule(options)));
}

function ofRepository(command: Command): Command {
  return command.option('--repo <repository>', "which repository (default: this clone's)");
}

function methodOption(): Option {
  return new Option('--method <name>', 'codebase, agent-system, or a folder of .landfall/methods (default: codebase)');
}

function driverOption(): Option {
  return new Option(
    '--driver <driver>',
    "who does the jobs: any agent or command, or the server's model (default: fleet)",
  ).choices(['fleet', 'model']);
}

function withCaps(command: Command): Command {
  return command
    .addOption(driverOption())
    .option('--max-calls <number>', 'stop after this many claims and model calls', integer(1))
    .option('--max-tokens <number>', 'stop after this many tokens', integer(1))
    .option('--max-time <duration>', 'stop after this long', duration);
}
