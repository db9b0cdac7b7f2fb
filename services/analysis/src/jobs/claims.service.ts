import { randomUUID } from 'node:crypto';
import { type Actor, type Driver, type Outcome, refuse, step, succeed } from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { nameOf } from '../plan/step';
import { Changes, RUNS } from '../runs/changes.service';
import { enforceCaps, lockRun } from '../runs/progress';
import type { Claim, Held, StoredJob } from './job';

export interface Wish {
  actor: Actor;
  worker: string;
  driver: Driver;
  repository?: string;
  run?: string;
  lease_ms: number;
  wait_ms: number;
}

/** An open job of a run that the worker asked about. `mine` is set if it is this worker's still. */
type Open = StoredJob & { run: string; free: boolean; mine: boolean };

/** Hands out jobs, oldest run first. */
@Injectable()
export class Claims {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
  ) {}

  next(wish: Wish): Promise<Outcome<Held>> {
    const settled = (outcome: Outcome<Held>): boolean =>
      outcome.ok || (wish.run !== undefined && outcome.data.runs_working === 0);
    return this.changes.watch([RUNS], wish.wait_ms, () => this.claimAny(wish), settled);
  }

  private async claimAny(wish: Wish): Promise<Outcome<Held>> {
    const open = await this.openJobs(this.database, wish);
    const choice = chosenFrom(open, wish);
    if (!choice) return noJob(open, wish);
    const held = await this.database.transaction((transaction) =>
      this.claimIn(transaction, { ...wish, run: choice.run }),
    );
    return held ? succeed(held) : this.claimAny(wish);
  }

  /** Nothing, if another worker was quicker or the run has met a cap. */
  private async claimIn(transaction: Database, wish: Wish & { run: string }): Promise<Held | undefined> {
    const run = await lockRun(transaction, wish.run);
    const choice = chosenFrom(await this.openJobs(transaction, wish), wish);
    if (!run || !choice) return undefined;
    if (await enforceCaps(transaction, run, choice.mine ? 0 : 1)) {
      this.changes.announce(RUNS);
      return undefined;
    }
    const [claim] = (await transaction.sql<Claim>`
      INSERT INTO claims (id, job, agent, worker, driver, lease_ms)
      VALUES (${choice.mine ? choice.claim : randomUUID()}, ${choice.id}, ${wish.actor.name}, ${wish.worker}, ${wish.driver}, ${wish.lease_ms})
      ON CONFLICT (id) DO UPDATE SET lease_ms = excluded.lease_ms RETURNING *`) as [Claim];
    const [job] = (await transaction.sql<StoredJob>`
      UPDATE jobs SET claim = ${claim.id}, until = clock_timestamp() + ${claim.leaseMs} * interval '1 ms'
      WHERE id = ${choice.id} RETURNING *`) as [StoredJob];
    return { run, job, claim };
  }

  private openJobs(database: Database, { actor, worker, driver, repository, run }: Wish): Promise<Open[]> {
    return database.sql<Open>`
      SELECT jobs.*, until <= clock_timestamp() AS free, coalesce(agent = ${actor.name} AND worker = ${worker}, false) AS mine
      FROM runs JOIN jobs ON jobs.run = runs.id LEFT JOIN claims ON claims.id = jobs.claim
      WHERE ended_at IS NULL AND jobs.state = 'open' AND (runs.driver = 'model') = ${driver === 'model'}
        AND coalesce(repositories <@ ${actor.repositories}, true)
        AND coalesce(repository = ${repository}, true) AND coalesce(runs.id = ${run}, true)
      ORDER BY runs.started_at, jobs.id`;
  }
}

function chosenFrom(open: Open[], { worker }: Wish): Open | undefined {
  return open.find(({ mine }) => mine) ?? open.find(({ free, barred }) => free && !barred.includes(worker));
}

/** A run that is working always has an open job. */
function noJob(open: Open[], { worker, run }: Wish): Outcome<never> {
  const data = { runs_working: new Set(open.map((job) => job.run)).size };
  const again = (name: string): string[] => [
    'analysis',
    'next',
    '--worker',
    name,
    ...(run ? ['--run', run] : []),
    '--wait',
    '60s',
  ];
  const judging = open.find(({ free }) => free);
  if (judging) {
    const message = `The ${nameOf(judging)} job waits for a different worker, because ${worker} wrote some of what it judges.`;
    return refuse('no_job', message, [step(again('NAME'), 'for another worker, with a fresh context')], data);
  }
  if (open.length > 0)
    return refuse('no_job', 'Every open job is taken.', [step(again(worker), 'to wait for the next')], data);
  return refuse(
    'no_job',
    'No run has work for this worker.',
    [step(['analysis', 'status', ...(run ? [run] : [])], 'to see how the last one ended')],
    data,
  );
}
