import type { JobView } from '@landfall/contracts';
import type { Pool } from '../runs/pool';
import type { JobStanding, RunFacts } from './standing';

export function timingOf(
  run?: Pick<RunFacts, 'startedAt' | 'finishedAt'>,
): Pick<JobView, 'started_at' | 'duration_ms'> {
  const { startedAt, finishedAt } = run ?? {};
  return {
    started_at: startedAt?.toISOString() ?? null,
    duration_ms: startedAt && finishedAt ? finishedAt.getTime() - startedAt.getTime() : null,
  };
}

/** `begun` is when the caller's operation began: a result from before then was reused. */
export function jobViews(jobs: JobStanding[], begun: Date): JobView[] {
  return jobs.map(({ spec, result, live, verdict }) => {
    const run = verdict === 'passed' ? result : (live ?? result);
    const reused = run?.finishedAt ? run.finishedAt <= begun : false;
    return { job: spec.name, state: run?.state ?? 'waiting', reused, run: run?.id ?? null, ...timingOf(run) };
  });
}

export function jobCounts(jobs: JobView[]): { jobs: JobView[]; jobs_run: number; jobs_reused: number } {
  const reused = jobs.filter((job) => job.reused).length;
  return { jobs, jobs_run: jobs.length - reused, jobs_reused: reused };
}

/** What an unfinished gate waits on. */
export function holdUp(jobs: JobStanding[], pool: Pool): string {
  const stalled = jobs.find((job) => job.stall);
  if (stalled) return `the job ${stalled.spec.name}: ${stalled.stall}`;
  const running = jobs.filter((job) => job.live?.state === 'running').map((job) => job.spec.name);
  if (running.length > 0) return `the job${running.length > 1 ? 's' : ''} ${running.slice(0, 5).join(', ')}`;
  if (pool.isDrained) return 'a runner: all of them are drained';
  return pool.slots > 0 ? 'a runner to take it' : 'a runner: none is connected';
}
