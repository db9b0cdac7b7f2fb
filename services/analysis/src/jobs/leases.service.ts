import {
  type Actor,
  type Answer,
  type Outcome,
  type Refusal,
  refuse,
  step,
  succeed,
  type Usage,
} from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Changes, RUNS } from '../runs/changes.service';
import { enforceCaps, lockRun } from '../runs/progress';
import { inReach, type Run } from '../runs/run';
import type { Claim, Held, StoredJob } from './job';

export interface OnJob {
  actor: Actor;
  input: { job: string; usage?: Usage };
}

const SHORTEST_REST_MS = 1000;
const LONGEST_REST_MS = 600_000;

/** A lease that has run out still holds until another worker takes the job, so slow work is lost only if it must be. */
@Injectable()
export class Leases {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
  ) {}

  /** Renews the lease, and refuses if the run has met a cap. */
  async renew(call: OnJob): Promise<Outcome<Held>> {
    const renewed = await this.holding(call, async (transaction, held) => {
      const stop = await enforceCaps(transaction, held.run);
      return stop ? refuse('limit_exceeded', `${stop.message} It has stopped, and needs no answer.`) : succeed(held);
    });
    if (!renewed.ok && renewed.error.code === 'limit_exceeded') this.changes.announce(RUNS);
    return renewed;
  }

  async release(call: OnJob, failure?: string): Answer<'analysis.release'> {
    const released = await this.holding(call, async (transaction, { run, job }) => {
      const restMs = failure ? Math.min(SHORTEST_REST_MS * 2 ** job.failures, LONGEST_REST_MS) : 0;
      await transaction.sql`
        UPDATE jobs SET claim = NULL, until = clock_timestamp() + ${restMs} * interval '1 ms',
          failures = failures + ${failure ? 1 : 0}, trouble = ${failure}
        WHERE id = ${job.id}`;
      await enforceCaps(transaction, run);
      return succeed({});
    });
    if (released.ok) this.changes.announce(RUNS);
    return released;
  }

  /** Does `work` under the run's lock, if the caller's claim stands. What it spent is recorded even if it does not. */
  holding<Data>(
    call: OnJob,
    work: (transaction: Database, held: Held) => Promise<Outcome<Data>>,
  ): Promise<Outcome<Data>> {
    return this.database.transaction(async (transaction) => {
      const found = await this.find(transaction, call);
      if (!found.ok) return found;
      const { run, job, claim } = found.data;
      const stands = job.state === 'open' && job.claim === claim.id;
      const { model, calls, input_tokens, output_tokens } = call.input.usage ?? {};
      await transaction.sql`
        UPDATE claims SET calls = greatest(calls, ${calls}), input_tokens = greatest(input_tokens, ${input_tokens}),
          output_tokens = greatest(output_tokens, ${output_tokens}),
          model = coalesce(CASE WHEN ${stands} THEN ${model} END, model), seen_at = CASE WHEN ${stands} THEN clock_timestamp() ELSE seen_at END
        WHERE id = ${claim.id}`;
      if (!stands) return leaseLost(run, job, claim);
      const [renewed] = (await transaction.sql<StoredJob>`
        UPDATE jobs SET until = clock_timestamp() + ${claim.leaseMs} * interval '1 ms' WHERE id = ${job.id} RETURNING *`) as [
        StoredJob,
      ];
      return work(transaction, { run, job: renewed, claim });
    });
  }

  /** The caller's claim, whether or not it still stands. */
  async find(transaction: Database, { actor, input }: OnJob): Promise<Outcome<Held>> {
    const [claim] = await transaction.sql<Claim & { run: string }>`
      SELECT claims.*, run FROM claims JOIN jobs ON jobs.id = claims.job WHERE claims.id = ${input.job}`;
    const run = claim && (await lockRun(transaction, claim.run));
    if (!claim || !run) return refuse('not_found', `There is no job ${input.job}.`, [NEXT]);
    const reached = inReach(actor, run.repositories);
    if (!reached.ok) return reached;
    if (claim.agent !== actor.name)
      return refuse('forbidden', `${claim.agent} claimed that job, and this token is ${actor.name}'s.`, [NEXT]);
    const [job] = (await transaction.sql<StoredJob>`SELECT * FROM jobs WHERE id = ${claim.job}`) as [StoredJob];
    return succeed({ run, job, claim });
  }
}

const NEXT = step(['analysis', 'next', '--worker', 'NAME'], 'to claim a job');

function leaseLost(run: Run, job: StoredJob, claim: Claim): Refusal {
  const answered = job.state === 'accepted' && job.claim === claim.id;
  const cause = answered
    ? 'It has been answered.'
    : run.stop
      ? `Its run has stopped: ${run.stop.message}`
      : 'It was given back, or its lease ran out and another worker took it.';
  return refuse('lease_lost', `This job is no longer yours. ${cause}`, [NEXT]);
}
