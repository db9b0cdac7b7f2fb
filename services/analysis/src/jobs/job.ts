import type { Driver, Job } from '@landfall/contracts';
import type { Step } from '../plan/step';
import type { Run } from '../runs/run';

/** How many answers one job may be given. If all are invalid, its run stops. */
const ATTEMPTS = 5;

export interface StoredJob extends Step {
  id: number;
  /** The workers that wrote what it judges. */
  barred: string[];
  state: 'open' | 'accepted' | 'dropped';
  claim: string | null;
  until: Date;
  invalid: number;
  failures: number;
  trouble: string | null;
  answer: unknown;
}

/** One worker's turn at a job. Its id is what the worker knows the job by, and so is also its fencing token. */
export interface Claim {
  id: string;
  job: number;
  agent: string;
  worker: string;
  driver: Driver;
  leaseMs: number;
}

export interface Held {
  run: Run;
  job: StoredJob;
  claim: Claim;
}

export function attemptsLeft({ invalid }: Pick<StoredJob, 'invalid'>): number {
  return ATTEMPTS - invalid;
}

export function leaseOf({ job, claim }: Held): Job['lease'] {
  return { until: job.until.toISOString(), ms: claim.leaseMs };
}
