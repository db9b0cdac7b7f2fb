import { type Command, InvalidArgumentError } from 'commander';
import type { RepoOption } from '../admin/administer';
import type { Approval, ApproveOptions } from '../judgments/decide';
import type { ShowOptions } from '../judgments/show';
import { declare, duration, each, repoOption, type Runs } from './declaration';

const decisions = (): Promise<typeof import('../judgments/decide')> => import('../judgments/decide');

export function declareOwnerCommands(program: Command, runs: Runs): void {
  const line = declare(program, 'line', 'Show the landing queue', 'landfall line').action(
    runs(async () => (await import('../repository/line')).line()),
  );

  declare(
    line,
    'extend <effort>',
    'As an owner, lengthen a turn that waits for a variance',
    'landfall line extend fix-login --by 10m',
  )
    .requiredOption('--by <duration>', 'how much longer the line waits', duration)
    .action(runs(async (effort: string, options: { by: number }) => (await decisions()).extend(effort, options)));

  declare(line, 'pause', 'As an owner, let nothing land for now', 'landfall line pause --why "Cutting a release"')
    .option('--why <text>', 'the reason, which everyone who waits is shown')
    .addOption(repoOption())
    .action(runs(async (options: RepoOption & { why?: string }) => (await decisions()).pause(options)));

  declare(line, 'resume', 'As an owner, go on after a pause or a rewound trunk', 'landfall line resume')
    .addOption(repoOption())
    .action(runs(async (options: RepoOption) => (await decisions()).resume(options)));

  declare(line, 'promote <effort>', 'As an owner, move a submission forward', 'landfall line promote fix-login')
    .addOption(repoOption())
    .action(runs(async (effort: string, options: RepoOption) => (await decisions()).promote(effort, options)));

  declare(program, 'inbox', 'List the decisions that wait for an owner', 'landfall inbox').action(
    runs(async () => (await import('../judgments/inbox')).inbox()),
  );

  declare(program, 'console', 'Print a one-time link to the web console, and open it', 'landfall console')
    .option('--no-open', 'only print the link, even at a terminal')
    .action(runs(async (options: { open: boolean }) => (await import('../server/console')).openConsole(options)));

  declare(
    program,
    'report',
    'Sum up what landed, was returned, flaked and waited, by agent',
    'landfall report --since 24h',
  )
    .option('--since <duration>', 'how far back to look (default: 7d)', duration)
    .action(runs(async (options: { since?: number }) => (await import('../repository/report')).report(options)));

  declare(
    program,
    'show [effort]',
    'Read a submission or its retained composition',
    'landfall show fix-login --file PLAN.md',
  )
    .option('--composition <receipt>', 'read the combined tree that this receipt names')
    .option('--file <path>', 'print one whole file, and not the diff')
    .action(
      runs(async (effort: string | undefined, options: ShowOptions) =>
        (await import('../judgments/show')).show(effort, options),
      ),
    );

  declare(program, 'approve', 'As an owner, let exact commits land', 'landfall approve fix-login@3f2a9c1')
    .argument('<effort@commit...>', 'a submission, with at least 7 digits of its commit', approvals)
    .option('--variance <id>', 'let it land although this checkpoint is unmet; name each', each)
    .option('--composition <receipt>', 'the receipt that was served with the decision')
    .action(runs(async (wanted: Approval[], options: ApproveOptions) => (await decisions()).approve(wanted, options)));

  declare(
    program,
    'reject <effort>',
    'As an owner, return a submission',
    'landfall reject fix-login --why "Keep the old form"',
  )
    .requiredOption('--why <text>', 'the reason, which its agent is shown')
    .action(runs(async (effort: string, options: { why: string }) => (await decisions()).reject(effort, options)));
}

function approvals(text: string, earlier: Approval[] = []): Approval[] {
  const [, effort, commit] = /^(.+)@([0-9a-f]{7,40})$/.exec(text) ?? [];
  if (!effort || !commit) throw new InvalidArgumentError('Write EFFORT@COMMIT, as landfall line shows them.');
  return [...earlier, { effort, commit }];
}
