import type { AnalysisStatus, Stop } from '@landfall/contracts';
import type { Database } from '@landfall/platform';
import { type Done, History } from '../plan/history';
import { barredFrom, planRun } from '../plan/plan';
import type { Run } from './run';

// What changes a run or its jobs takes the transaction that holds the run's row, so a crash leaves no step half taken.

export async function lockRun(transaction: Database, id: string): Promise<Run | undefined> {
  return (await transaction.sql<Run>`SELECT * FROM runs WHERE id = ${id} FOR UPDATE`)[0];
}

export async function historyOf(database: Database, run: Run): Promise<History> {
  const done = await database.sql<Done>`
    SELECT role, analyst, round, answer, worker, driver, model FROM jobs JOIN claims ON claims.id = jobs.claim
    WHERE run = ${run.id} AND state = 'accepted' ORDER BY jobs.id`;
  return new History(run.method?.analysts.map(({ name }) => name) ?? [], done);
}

/** Makes the stored jobs and the run's state match the plan. */
export async function advance(transaction: Database, run: Run): Promise<void> {
  const history = await historyOf(transaction, run);
  const plan = planRun(run.kind, history);
  if (plan.kind === 'stop') return stopRun(transaction, run, plan.stop);
  if (plan.kind === 'complete') {
    const isReview = run.kind === 'review';
    await transaction.sql`
      UPDATE runs SET state = ${isReview ? 'publishing' : 'answered'}, finished_at = clock_timestamp(),
        ended_at = CASE WHEN NOT ${isReview} THEN clock_timestamp() END
      WHERE id = ${run.id}`;
    return;
  }
  for (const step of plan.due) {
    await transaction.sql`
      INSERT INTO jobs (run, role, analyst, round, barred)
      VALUES (${run.id}, ${step.role}, ${step.analyst}, ${step.round}, ${barredFrom(step, history)}) ON CONFLICT DO NOTHING`;
  }
}

/** It stops a run only in the state that `run` has, so that a late stop cannot undo an ending. */
export async function stopRun(transaction: Database, run: Run, stop: Stop): Promise<void> {
  await transaction.sql`
    WITH stopped AS (
      UPDATE runs SET state = 'stopped', stop = ${JSON.stringify(stop)}, ended_at = clock_timestamp()
      WHERE id = ${run.id} AND state = ${run.state} AND ended_at IS NULL RETURNING id)
    UPDATE jobs SET state = 'dropped' FROM stopped WHERE run = stopped.id AND state = 'open'`;
}

export async function costOf(database: Database, run: Run): Promise<AnalysisStatus['cost']> {
  const [sums] = await database.sql<{ calls: number; input: number; output: number; ms: number }>`
    SELECT sum(calls)::float AS calls, sum(input_tokens)::float AS input, sum(output_tokens)::float AS output,
      round(1000 * extract(epoch FROM sum(seen_at - started_at)))::float AS ms
    FROM claims JOIN jobs ON jobs.id = claims.job WHERE run = ${run.id}`;
  return {
    calls: sums?.calls ?? 0,
    input_tokens: sums?.input ?? 0,
    output_tokens: sums?.output ?? 0,
    work_ms: sums?.ms ?? 0,
  };
}

/** Stops a working run that has passed a cap, or would with `comingCalls` more, and gives the reason. */
export async function enforceCaps(transaction: Database, run: Run, comingCalls = 0): Promise<Stop | undefined> {
  const cap = capPassed(run, await costOf(transaction, run), comingCalls);
  if (!cap) return undefined;
  const stop: Stop = { reason: 'limit_exceeded', message: `The run reached its cap of ${cap}.` };
  await stopRun(transaction, run, stop);
  return stop;
}

function capPassed(run: Run, cost: AnalysisStatus['cost'], comingCalls: number): string | undefined {
  if (cost.calls + comingCalls > run.mostCalls) return `${run.mostCalls} calls`;
  if (cost.input_tokens + cost.output_tokens > run.mostTokens) return `${run.mostTokens} tokens`;
  return run.deadline.getTime() <= Date.now() ? `time, at ${run.deadline.toISOString()}` : undefined;
}
