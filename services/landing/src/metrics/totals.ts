import { DURATION_BUCKETS, type Landed, type Measure, type Outcome } from '@landfall/contracts';
import type { Database } from '@landfall/platform';
import type { Run } from '../runs/run.entity';
import { json } from '../storage/storable';

/**
 * Counters are rows, so that every replica gives the same ones, and a scrape reads no history. Call this last in a
 * transaction: it takes its locks in order, and holds them to the commit.
 */
export async function addToTotals(database: Database, repository: string, measures: Measure[]): Promise<void> {
  await database.sql`
    INSERT INTO totals (repository, name, label, value)
    SELECT ${repository}, each->>0, each->>1, sum((each->2)::float) FROM jsonb_array_elements(${json(measures)}) AS each
    GROUP BY 2, 3 ORDER BY 2, 3
    ON CONFLICT (repository, name, label) DO UPDATE SET value = totals.value + excluded.value`;
}

export function measuresOfEnding(submittedAt: Date, outcome: Outcome<Landed>): Measure[] {
  if (!outcome.ok) return [['returns', outcome.error.code, 1]];
  return [
    ['landings', '', 1],
    ['results', 'run', outcome.data.jobs_run],
    ['results', 'reused', outcome.data.jobs_reused],
    ...observed('wait_seconds', Date.now() - submittedAt.getTime()),
  ];
}

export function measuresOfJob({ state, startedAt, finishedAt }: Run, flakes: number): Measure[] {
  return [
    ['jobs', state, 1],
    ['flakes', '', flakes],
    ...observed('job_seconds', Number(finishedAt) - Number(startedAt)),
  ];
}

function observed(name: 'wait_seconds' | 'job_seconds', ms: number): Measure[] {
  const seconds = Math.max(ms / 1000, 0);
  return [
    [name, String(DURATION_BUCKETS.find((bound) => seconds <= bound)), 1],
    [name, 'sum', seconds],
  ];
}
