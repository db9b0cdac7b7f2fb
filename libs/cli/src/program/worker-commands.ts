import { type Command, Option } from 'commander';
import type { NextOptions, SubmitOptions } from '../analysis/jobs';
import type { ListOptions, ReadOptions, SearchOptions } from '../analysis/reading';
import type { WorkOptions } from '../analysis/work/work';
import type { Words } from '../sessions/child';
import { declare, duration, integer, type Runs } from './declaration';

const jobs = (): Promise<typeof import('../analysis/jobs')> => import('../analysis/jobs');
const reading = (): Promise<typeof import('../analysis/reading')> => import('../analysis/reading');

/** The fleet's side of the job protocol. */
export function declareWorkerCommands(analysis: Command, runs: Runs): void {
  declare(
    analysis,
    'next',
    'Claim a job, with all that is needed to do it',
    'landfall analysis next --worker reader-1 --into job',
  )
    .requiredOption('--worker <name>', 'one name for each context: a job is never judged under a name that wrote it')
    .option('--run <run>', 'only a job of this run')
    .option('--repo <repository>', "only a job of this repository (default: this clone's, or outside one any)")
    .option('--into <folder>', 'write the job there as files, each input whole, and print only their names')
    .option(
      '--lease <duration>',
      'how long you may be silent before the job is offered to others (default: 30m)',
      duration,
    )
    .option('--wait <duration>', 'wait up to this long for a job', duration)
    .action(runs(async (options: NextOptions) => (await jobs()).next(options)));

  declare(analysis, 'ls <job> [path]', "List a folder of a job's source", 'landfall analysis ls JOB src')
    .option('--deep', 'every file below it')
    .addOption(offsetOption())
    .action(
      runs(async (job: string, path: string | undefined, options: ListOptions) =>
        (await reading()).list(job, path, options),
      ),
    );

  declare(
    analysis,
    'search <job> <pattern>',
    "Search a job's source for a POSIX extended regular expression, in any case",
    "landfall analysis search JOB 'retry|backoff' --under src",
  )
    .option('--under <path>', 'only this folder or file')
    .option('--except <path>', 'leave out this folder or file')
    .addOption(offsetOption())
    .action(
      runs(async (job: string, pattern: string, options: SearchOptions) =>
        (await reading()).search(job, pattern, options),
      ),
    );

  declare(
    analysis,
    'read <job> [paths...]',
    "Read files of a job's source, with line numbers, or one of its inputs",
    'landfall analysis read JOB src/main.ts --from 40',
  )
    .option('--input <name>', 'read this input, and not a file')
    .option('--from <number>', 'the first line', integer(1))
    .option('--lines <number>', 'at most this many', integer(1))
    .action(
      runs(async (job: string, paths: string[], options: ReadOptions) => (await reading()).read(job, paths, options)),
    );

  declare(analysis, 'submit <job>', 'Answer a job', 'landfall analysis submit JOB --file answer.json --check')
    .addOption(new Option('--file <file>', 'the answer, as JSON; - is standard input').conflicts('answer'))
    .option('--answer <json>', 'the answer itself, if you cannot write a file')
    .option('--check', 'only validate it, which spends no attempt')
    .option('--model <name>', 'the model that wrote it, which the review names')
    .action(runs(async (job: string, options: SubmitOptions) => (await jobs()).submit(job, options)));

  declare(analysis, 'renew <job>', "Renew a job's lease, as any call on it does", 'landfall analysis renew JOB').action(
    runs(async (job: string) => (await jobs()).renew(job)),
  );

  declare(analysis, 'release <job>', 'Give a job back', 'landfall analysis release JOB')
    .option('--why <text>', 'what went wrong, which status shows')
    .action(runs(async (job: string, options: { why?: string }) => (await jobs()).release(job, options)));

  declare(
    analysis,
    'work <command...>',
    'Start a command for each job, in a read-only copy of its source',
    'landfall analysis work --parallel 3 -- ./reviewer.sh',
  )
    .option('--worker <name>', "how each job's worker name begins", 'command')
    .option('--run <run>', 'only the jobs of this run')
    .option('--repo <repository>', "only the jobs of this repository (default: this clone's, or outside one any)")
    .option('--parallel <number>', 'how many jobs to do at once', integer(1, 32), 1)
    .option('--once', 'do one job, and end')
    .addOption(
      new Option('--timeout <duration>', 'how long the command may take each time')
        .argParser(duration)
        .default(duration('30m'), '30m'),
    )
    .option('--wait <duration>', 'end after this long without a job (default: when no run is working)', duration)
    .action(
      runs(async (words: Words, options: WorkOptions) => (await import('../analysis/work/work')).work(words, options)),
    );
}

function offsetOption(): Option {
  return new Option('--offset <number>', 'skip this many').argParser(integer(0));
}
