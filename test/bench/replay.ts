import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { scratchFolder } from '../harness/servers';
import { benchmark } from './flags';
import { type HostOptions, withLandfall } from './host';
import { Agents } from './replay/agents';
import { coldRun, redTips, serialMergeFault } from './replay/checks';
import type { Gate } from './replay/gate';
import { reportChecks, reportRound, reportTotals } from './replay/report';
import { rewind, type Span } from './replay/rewind';
import { playRounds, type Round, submittedCommits } from './replay/rounds';
import { callersEnvironment } from './shell';

type Options = Gate & Span & HostOptions;

async function replay(source: string, options: Options, directory: string): Promise<boolean> {
  const history = await rewind(source, options, directory);
  const { upstream, clone, start, changes } = history;
  const red = await coldRun(upstream, start, options);
  if (red) throw new Error(`The trunk is red before any change is replayed. ${red}`);
  console.log(`Replaying ${changes.length} changes of ${source}, up to ${history.until.slice(0, 12)}.`);

  const rounds: Round[] = [];
  await withLandfall({ ...options, env: callersEnvironment() }, async (deployment) => {
    const agents = await Agents.on(deployment, history, options.slots);
    for await (const round of playRounds(history, agents)) reportRound(rounds.push(round), round);
  });

  const tips = await history.tips();
  reportTotals(rounds, tips.length, await history.differences());
  if (tips.length === 0) throw new Error('Nothing landed, so there is nothing to check.');
  const landing = { start, order: await history.landed(), submitted: submittedCommits(rounds) };
  return reportChecks(
    tips.length,
    await redTips(upstream, tips, options),
    await serialMergeFault(upstream, clone, landing),
  );
}

const program = benchmark('replay', "Resubmit a repository's recent changes as concurrent efforts", 20)
  .argument('<repository>', 'a path or a URL, which is only read')
  .requiredOption('--gate <command>', "the project's tests")
  .option('--setup <command>', 'what to run in a checkout before the gate')
  .option('--setup-inputs <glob...>', 'the files that setup reads (default: all)')
  .option('--until <commit>', 'the last change to replay', 'HEAD')
  .parse();

const [repository = ''] = program.args;
// npm runs a script in the package's root, wherever it was typed.
const path = resolve(process.env.INIT_CWD ?? '', repository);
const scratch = scratchFolder('replay');
try {
  const sound = await replay(existsSync(path) ? path : repository, program.opts<Options>(), scratch.path);
  process.exitCode = sound ? 0 : 1;
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  await scratch.remove();
}
