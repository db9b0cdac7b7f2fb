import { type Landed, type Outcome, type Refusal, succeed } from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Changes } from '../changes/changes.service';
import { recordEvents } from '../changes/events';
import { topics } from '../changes/topics';
import type { Effort } from '../efforts/effort.entity';
import { Gates } from '../gates/gates.service';
import { json } from '../storage/storable';
import { beingPublished, notProven, replacedBy, takenBack } from './refusals';
import { type Approval, type Entry, Submission } from './submission.entity';

export interface Offer {
  commit: string;
  message?: string;
  approval?: Approval;
}

/** A push cannot be called back, so whoever would remove one of its members waits this long for it to end. */
const WAIT_FOR_PUSH_MS = 5000;

/** How a submission enters the line, and how it leaves other than by a push. */
@Injectable()
export class Submissions {
  constructor(
    private readonly database: Database,
    private readonly gates: Gates,
    private readonly changes: Changes,
  ) {}

  async get(id: number): Promise<Submission> {
    return (await this.database.sql<Submission>`SELECT * FROM submissions WHERE id = ${id}`)[0] as Submission;
  }

  async latest(effort: Effort, commit?: string): Promise<Submission | undefined> {
    const [submission] = await this.database.sql<Submission>`
      SELECT * FROM submissions WHERE effort_id = ${effort.id} AND commit = coalesce(${commit}, commit) ORDER BY id DESC LIMIT 1`;
    return submission;
  }

  entries(repository: string): Promise<Entry[]> {
    return this.database.sql<Entry>`
      SELECT id, repository, effort_id, effort, agent, commit, message, state, position, approval, ungranted, charge,
        recompositions, submitted_at
      FROM submissions WHERE repository = ${repository} AND ended_at IS NULL ORDER BY position`;
  }

  /** Attaches to the submission that an identical call made, or makes one in place of the effort's last. */
  submit(effort: Effort, offer: Offer): Promise<Outcome<Submission>> {
    return this.change(effort, async (transaction, last) => {
      if (last?.commit === offer.commit && !(last.delivered && last.state !== 'landed')) {
        await transaction.sql`UPDATE efforts SET operation = 'accept' WHERE id = ${effort.id} AND operation <> 'accept'`;
        if (offer.approval) await this.approve(transaction, [last], offer.approval);
        return succeed(last);
      }
      const proof = await this.gates.proofOf(effort, offer.commit, transaction);
      if (!proof) return notProven(offer.commit);
      if (last?.state === 'publishing') return undefined;
      if (last && !last.endedAt)
        await this.close(transaction, last, 'withdrawn', replacedBy(last.commit, offer.commit));
      const [made] = await transaction.sql<Submission>`
        WITH noted AS (UPDATE efforts SET operation = 'accept' WHERE id = ${effort.id})
        INSERT INTO submissions (repository, effort_id, effort, agent, commit, message, proof, approval)
        VALUES (${effort.repository}, ${effort.id}, ${effort.name}, ${effort.agent}, ${offer.commit}, ${offer.message}, ${proof}, ${offer.approval})
        RETURNING *`;
      await recordEvents(transaction, effort.repository, 'submitted', [{ effort: effort.name, commit: offer.commit }]);
      return succeed(made as Submission);
    });
  }

  /** Gives the submission that was taken back, if there was one. */
  withdraw(effort: Effort): Promise<Outcome<Submission | undefined>> {
    return this.change(effort, async (transaction, last) => {
      if (!last || last.endedAt) return succeed(undefined);
      if (last.state === 'publishing') return undefined;
      await this.close(transaction, last, 'withdrawn', takenBack(last.commit));
      return succeed(last);
    });
  }

  /** One that was waiting for this joins the back of the line, so that it spoils no gate already running. */
  async approve(transaction: Database, entries: Entry[], approval: Approval): Promise<void> {
    for (const { id, repository } of entries) {
      const approved = await transaction.sql<object>`
        UPDATE submissions SET approval = ${approval}, state = 'queued', ungranted = NULL,
          position = CASE state WHEN 'queued' THEN position ELSE nextval('positions') END
        WHERE id = ${id} AND approval IS NULL AND state IN ('queued', 'awaiting_approval')
        RETURNING effort, commit, approval`;
      await recordEvents(transaction, repository, 'approved', approved);
    }
  }

  /** The line's last word on a submission that it will not push. */
  async settle(entry: Entry, outcome: Outcome<Landed>): Promise<void> {
    await this.database.transaction((transaction) =>
      this.close(transaction, entry, outcome.ok ? 'landed' : 'returned', outcome),
    );
    this.changes.announce(topics.effort(entry.effortId), topics.line(entry.repository));
  }

  async markDelivered({ id }: Submission): Promise<void> {
    await this.database.entities.update(Submission, { id, delivered: false }, { delivered: true });
  }

  private async close(
    transaction: Database,
    { id, repository }: Entry,
    state: 'landed' | 'returned' | 'withdrawn',
    outcome: Outcome<Landed> | Refusal,
  ): Promise<void> {
    const closed = await transaction.sql<object>`
      UPDATE submissions SET state = ${state}, outcome = ${json(outcome)}, ended_at = now(), delivered = ${state === 'withdrawn'}
      WHERE id = ${id} AND state IN ('queued', 'awaiting_approval')
      RETURNING effort, commit AS submitted, outcome->'error'->>'code' AS code`;
    await recordEvents(transaction, repository, state, closed);
  }

  /** Runs `act` with the effort and its last submission locked. `act` gives nothing to be tried again after a push. */
  private async change<Value>(
    effort: Effort,
    act: (transaction: Database, last?: Submission) => Promise<Outcome<Value> | undefined>,
  ): Promise<Outcome<Value>> {
    const attempt = (): Promise<Outcome<Value> | undefined> =>
      this.database.transaction(async (transaction) => {
        await transaction.sql`SELECT FROM efforts WHERE id = ${effort.id} FOR NO KEY UPDATE`;
        const [last] = await transaction.sql<Submission>`
          SELECT * FROM submissions WHERE effort_id = ${effort.id} ORDER BY id DESC LIMIT 1 FOR UPDATE`;
        return act(transaction, last);
      });
    const outcome = await this.changes.watch([topics.effort(effort.id)], WAIT_FOR_PUSH_MS, attempt, Boolean);
    if (outcome?.ok) this.changes.announce(topics.effort(effort.id), topics.line(effort.repository));
    return outcome ?? beingPublished(effort.name);
  }
}
