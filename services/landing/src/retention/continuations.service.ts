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
    const { id, effort, request } = entry;
    const answers = cause === 'place' ? (request?.conclusions ?? []) : [];
    const discarded = { ...record, phase: 'discarded' };
    const failure = await this.copies.release(entry);
    const inPlace = keepsPlace(entry, record);
    const asksAfresh = inPlace || (request !== null && !request.conclusions && !request.variances);
    const rejoins = asksAfresh && !failure;
    const stop =
      asksAfresh && failure
        ? cleanupFailed([failure])
        : wentStale(effort, cause, answers.length > 0 || record.phase === 'continuing');

    await this.move(entry, async (transaction) => {
      const rows = await transaction.sql<object>`
        UPDATE submissions SET state = ${rejoins ? 'queued' : 'stale'}, landing = ${failure ? json(discarded) : null},
          stop = ${json(stop)}, request = NULL, variances = NULL, turn_due = true, turn_until = NULL,
          position = CASE WHEN ${inPlace} THEN position ELSE nextval('positions') END
        WHERE id = ${id} RETURNING effort, ${record.commit}::text AS composed, ${cause}::text AS cause`;
      await this.conclusions.record(transaction, entry, { base: record.expected, commit: record.commit }, answers);
      await recordEvents(transaction, entry.repository, 'stale', rows);
    });
  }

  private resume(entry: Entry, record: Retained): Promise<void> {
    const { conclusions = [], variances } = entry.request ?? {};
    return this.move(entry, async (transaction) => {
      await transaction.sql`
        UPDATE submissions SET state = 'queued', request = NULL, variances = ${variances && json(variances)},
          landing = ${json({ ...record, phase: 'continuing' })}
        WHERE id = ${entry.id}`;
      await this.conclusions.record(transaction, entry, { base: record.expected, commit: record.commit }, conclusions);
      await recordEvents(
        transaction,
        entry.repository,
        'variance',
        (variances ?? []).map((each) => ({ effort: entry.effort, ...each })),
      );
    });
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
    this.changes.announce(
      topics.effort(entry.effortId),
      topics.line(entry.repository),
      topics.answers(entry.repository),
    );
  }
}

/** An owner is slow to come back, so a turn that waits for one is composed again where it stands. */
export function keepsPlace({ state, turnUntil, request }: Entry, { phase }: Retained): boolean {
  return state === 'awaiting_variance' && phase === 'awaiting-judgment' && turnUntil !== null && !request?.variances;
}
