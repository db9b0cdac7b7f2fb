import type { Artifacts, Ending, Task } from '@landfall/contracts';
import type { Variables } from '../environment/variables';
import { RunLog } from '../logs/run-log';
import { extractArtifacts } from '../outputs/extract-artifacts';
import type { Source } from '../sources/source-cache';
import type { Workspace } from '../workspaces/workspace';
import { verdictOf } from './verdict';

export interface Performance {
  task: Task;
  secrets?: Variables;
  source: Source;
  workspace: Workspace;
  /** Setup's output is kept for one environment only, as it may hold what a toolchain built. */
  environment: string;
  /** Gives the path of a file that holds the archive. */
  obtainArtifacts: (artifacts: Artifacts) => Promise<string>;
  log: RunLog;
  signal: AbortSignal;
}

/** Prepares the workspace and runs the task's command. Its outputs are then there to be taken. */
export async function performTask(performance: Performance): Promise<Ending> {
  const { task, secrets, source, workspace, environment, obtainArtifacts, log, signal } = performance;
  const setup = task.setup && { ...task.setup, key: `${task.setup.key} ${environment}` };
  await workspace.open(source, setup?.key ?? null);
  if (setup && !workspace.hasSetup(setup.key)) {
    const ending = await setUp(setup, performance);
    if (ending.kind !== 'passed') return ending;
  }

  const { tree, ledger } = workspace.checkout;
  for (const artifacts of task.needs) {
    await extractArtifacts(await obtainArtifacts(artifacts), tree, (path) => ledger.isTrackedFile(path));
  }

  for (const name of task.secrets?.withheld ?? []) {
    log.note(
      `the secret ${name} is withheld: the trunk's landfall.toml does not give it to this job as it is written here`,
    );
  }
  const { ending, note } = verdictOf(
    task.kind,
    await workspace.run({ ...task, hidden: secrets }, log, signal),
    task.timeout_ms,
  );
  if (note) log.note(note);
  return ending;
}

/** Setup gets none of the task's variables, secrets or history, since its key does not cover them. */
async function setUp(setup: NonNullable<Task['setup']>, { workspace, log, signal }: Performance): Promise<Ending> {
  log.note('running setup, whose output is shown only if it fails');
  const setupLog = new RunLog(log.endBytes);
  const aftermath = await workspace.run({ ...setup, env: {}, history: false }, setupLog, signal);
  const { ending, note } = verdictOf('setup', aftermath, setup.timeout_ms);
  if (ending.kind === 'passed') await workspace.keepSetup(setup.key);
  else log.append(setupLog);
  if (note) log.note(note);
  return ending;
}
