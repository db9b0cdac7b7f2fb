/** What landing counts or reads for each repository. A histogram's `label` is a bucket's bound, or `sum`. */
export type MeasureName =
  | 'line'
  | 'oldest_wait'
  | 'decisions'
  | 'oldest_decision'
  | 'red'
  | 'paused'
  | 'jobs_queued'
  | 'jobs_stranded'
  | 'jobs_running'
  | 'webhooks_pending'
  | 'landings'
  | 'returns'
  | 'flakes'
  | 'results'
  | 'jobs'
  | 'wait_seconds'
  | 'job_seconds'
  | 'webhook_attempts'
  | 'webhooks_abandoned';

export type Measure = [name: MeasureName, label: string, value: number];

export interface Measures {
  repositories: { name: string; measures: Measure[] }[];
  pool: { ready: number; drained: number; slots: number; free: number };
}

/** In seconds. Stored counts are filed under these bounds, so one may be added and none removed. */
export const DURATION_BUCKETS = [1, 5, 15, 30, 60, 120, 300, 600, 1800, 3600, 14_400, Infinity];
