import type { JobView, ProgressView } from '@landfall/contracts';
import { shortId } from '@landfall/contracts/plain';
import { indented, marks, paint, table } from './style';
import { spanOf } from './text';

/** One row for each job. `spinner` marks those that are running. */
export function jobLines(jobs: JobView[], spinner = marks.waiting, now = Date.now()): string[] {
  const idle = paint.dim('·');
  const markOf = { waiting: idle, queued: idle, running: spinner, passed: marks.good, failed: marks.bad };
  return indented(table(jobs.map((job) => [markOf[job.state], job.job, paint.dim(timingOf(job, now))])));
}

function timingOf({ state, reused, started_at, duration_ms }: JobView, now: number): string {
  if (reused) return 'reused';
  if (state === 'running' && started_at) return spanOf(now - Date.parse(started_at));
  return duration_ms === null ? state : spanOf(duration_ms);
}

export function progressLine({ operation, commit, place, waits_on }: ProgressView): string {
  const doing = `${operation === 'done' ? 'Gating' : 'Landing'} ${shortId(commit)}`;
  return [doing, place === null ? '' : `#${place} in line`, waits_on && `waits on ${waits_on}`]
    .filter(Boolean)
    .join(' · ');
}
