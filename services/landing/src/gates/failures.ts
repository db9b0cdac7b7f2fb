import type { ErrorCode, FailureView } from '@landfall/contracts';
import type { Database } from '@landfall/platform';
import type { Run } from '../runs/run.entity';

export async function failureOf(database: Database, runId: number): Promise<FailureView> {
  const [run] = await database.sql<Run>`SELECT job, reason, exit_code, tail FROM runs WHERE id = ${runId}`;
  if (!run?.reason) throw new Error(`Run ${runId} did not fail.`);
  return { job: run.job, run: runId, reason: run.reason, exit_code: run.exitCode, output: run.tail };
}

export function codeOf({ reason }: FailureView): ErrorCode {
  const codes = {
    exit: 'gate_failed',
    timeout: 'gate_failed',
    setup: 'setup_failed',
    tree_changed: 'tree_changed',
    artifacts_too_large: 'limit_exceeded',
  } as const;
  return codes[reason];
}

export function describeFailure({ job, reason, exit_code }: FailureView): string {
  const status = exit_code === null ? '' : ` with exit status ${exit_code}`;
  return {
    exit: exit_code === null ? `The job ${job} was killed` : `The job ${job} failed${status}`,
    timeout: `The job ${job} ran past its timeout`,
    setup: `Setup for the job ${job} failed${status}`,
    tree_changed: `The job ${job} changed tracked files`,
    artifacts_too_large: `The artifacts of the job ${job} are over the limit`,
  }[reason];
}
