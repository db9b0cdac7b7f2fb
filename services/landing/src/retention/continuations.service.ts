import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Changes } from '../changes/changes.service';
import { recordEvents } from '../changes/events';
import { topics } from '../changes/topics';
import { Conclusions } from '../judging/conclusions.service';
import type { Chain } from '../line/chain';
import type { Entry } from '../line/submission.entity';
import type { Scene } from '../line/surveyor.service';
import { type Retained, retainedIn } from '../publication/landing-record';
import { Snapshots } from '../snapshots/snapshots.service';
import { json } from '../storage/storable';
import { Copies } from './copies.service';
import { fateOf } from './fate';
import { cleanupFailed, type Staleness, wentStale } from './refusals';

/**
 * Decides what becomes of a retained composition. Only the line's own pass knows what the trunk will become, so an
 * answer waits as a request until that pass either records it or drops it, in the transaction that moves the record.
 */
@Injectable()
export class Continuations {
  constructor(
    private readonly database: Database,
    private readonly conclusions: Conclusions,
    private readonly snapshots: Snapshots,
    private readonly copies: Copies,
    private readonly changes: Changes,
  ) {}

  /** True if any record moved, and so the chain is out of date. */
  async review(scene: Scene, chain: Chain, entries: Entry[]): Promise<boolean> {
    let [moved, taken] = [false, false];
    for (const entry of entries) {
      if (entry.position >= chain.seenBefore) break;
      if (entry.state === 'stale' && entry.request) {
        moved = true;
        await this.rejoin(entry);
      }
      const record = retainedIn(entry);
      const obstacle = chain.held.find((held) => held.entry.id === entry.id)?.obstacle;
      if (!record || !(entry.request ?? obstacle?.kind === 'stale')) continue;
      moved = true;
      const { copy } = record.continuation;
      const fate = fateOf(entry, record.expected, chain, taken);
      if (obstacle?.kind === 'stale') await this.discard(entry, record, obstacle.cause);
      else if (fate === 'stale') await this.discard(entry, record, 'trunk');
      else if (!copy || !(await this.snapshots.load(scene.repository, copy))) await this.discard(entry, record, 'copy');
      else if (fate === 'displaced') await this.discard(entry, record, 'place');
      else {
        await this.resume(entry, record);
        taken ||= entry.turnUntil === null;
      }
    }
    return moved;
  }

  /** An answer to a displaced composition is still true of its subject, and is the only one kept from a discard. */
  async discard(entry: Entry, record: Retained, cause: Staleness): Promise<void> {
    const { id, effort, request, turnUntil } = entry;
    const answers = cause === 'place' ? (request?.conclusions ?? []) : [];
    const inPlace = keepsPlace(entry, record);
    const afresh = inPlace || (request !== null && !request.conclusions && !request.variances);
    const turnLeftMs = inPlace && turnUntil ? Math.max(turnUntil.getTime() - Date.now(), 0) : null;
    const stop = wentStale(effort, cause, answers.length > 0 || record.phase === 'continuing');

    await this.move(entry, async (transaction) => {
      const rows = await transaction.sql<object>`
        UPDATE submissions SET state = 'stale', landing = ${json({ ...record, phase: 'discarded' })}, stop = ${json(stop)},
          request = ${afresh ? {} : null}, variances = NULL, turn_due = true, turn_until = NULL, turn_left_ms = ${turnLeftMs},
          position = CASE WHEN ${inPlace} THEN position ELSE nextval('positions') END
        WHERE id = ${id} RETURNING effort, ${record.commit}::text AS composed, ${cause}::text AS cause`;
      await this.conclusions.record(transaction, entry, { base: record.expected, commit: record.commit }, answers);
      await recordEvents(transaction, entry.repository, 'stale', rows);
    });
    await this.copies.reclaim(entry.repository);
    this.announce(entry);
  }

  /** A stale submission that someone has asked for goes back into the line, but only once its old copy is gone. */
  private async rejoin(entry: Entry): Promise<void> {
    const failure = await this.copies.release(entry);
    await (failure
      ? this.database
          .sql`UPDATE submissions SET request = NULL, stop = ${json(cleanupFailed([failure]))} WHERE id = ${entry.id} AND state = 'stale'`
      : this.database
          .sql`UPDATE submissions SET request = NULL, state = 'queued', landing = NULL, requeued_at = now() WHERE id = ${entry.id} AND state = 'stale'`);
    this.announce(entry);
  }

  private async resume(entry: Entry, record: Retained): Promise<void> {
    const { conclusions = [], variances } = entry.request ?? {};
    await this.move(entry, async (transaction) => {
      await transaction.sql`
        UPDATE submissions SET state = 'queued', request = NULL, variances = coalesce(${variances && json(variances)}, variances),
          landing = ${json({ ...record, phase: 'continuing' })}, requeued_at = now()
        WHERE id = ${entry.id}`;
      await this.conclusions.record(transaction, entry, { base: record.expected, commit: record.commit }, conclusions);
      await recordEvents(
        transaction,
        entry.repository,
        'variance',
        (variances ?? []).map(({ composition: _, ...rest }) => ({ effort: entry.effort, ...rest })),
      );
    });
    this.announce(entry);
  }

  /** Only from the state, the request and the receipt that the pass read. */
  private async move(entry: Entry, change: (transaction: Database) => Promise<void>): Promise<void> {
    await this.database.transaction(async (transaction) => {
      await transaction.sql`SELECT FROM efforts WHERE id = ${entry.effortId} FOR NO KEY UPDATE`;
      const unchanged = await transaction.sql`
        SELECT id FROM submissions
        WHERE id = ${entry.id} AND state = ${entry.state} AND request IS NOT DISTINCT FROM ${entry.request}
          AND landing#>>'{continuation,receipt}' = ${retainedIn(entry)?.continuation.receipt}
        FOR UPDATE`;
      if (unchanged.length > 0) await change(transaction);
    });
  }

  private announce({ effortId, repository }: Entry): void {
    this.changes.announce(topics.effort(effortId), topics.line(repository), topics.answers(repository));
  }
}

/** An owner is slow to come back, so a turn that waits for one is composed again where it stands. */
function keepsPlace({ state, turnUntil, request }: Entry, { phase }: Retained): boolean {
  return state === 'awaiting_variance' && phase === 'awaiting-judgment' && turnUntil !== null && !request?.variances;
}
