import { randomBytes } from 'node:crypto';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Changes } from '../changes/changes.service';
import { recordEvents } from '../changes/events';
import { topics } from '../changes/topics';
import { Questions } from '../judging/questions.service';
import { stopFor } from '../judging/stops';
import { askedOf } from '../judging/weighing';
import type { Stop } from '../line/chain';
import type { Entry } from '../line/submission.entity';
import type { Scene } from '../line/surveyor.service';
import { type LandingRecord, RECORD_VERSION, retainedIn } from '../publication/landing-record';
import { json } from '../storage/storable';
import { Copies } from './copies.service';
import { hasLapsed, restAfter } from './turns';

/** Stops a landing at a question: keeps the composition, serves what is asked, and times its turn. */
@Injectable()
export class Retainer {
  constructor(
    private readonly database: Database,
    private readonly questions: Questions,
    private readonly copies: Copies,
    private readonly changes: Changes,
  ) {}

  /** A composition that stops again, for the rest of its questions or for a variance, keeps its copy and its receipt. */
  async stop({ repository, mirror, acceptance }: Scene, stop: Stop): Promise<void> {
    const { entry, base, commit, kind, weighing } = stop;
    const asked = kind === 'declaration' ? weighing.open : weighing.unmet;
    const served = await this.questions.serve(mirror, entry, { base, commit }, asked, weighing.conclusions);
    if (!served.ok) return;

    const earlier = retainedIn(entry)?.continuation;
    const copy = stop.direct || earlier ? undefined : await this.copies.make(repository, commit);
    const kept = earlier ?? (copy && { copy, receipt: randomBytes(10).toString('hex') });
    const continuation = kept && { ...kept, kind, questions: asked.map(askedOf) };
    const record: LandingRecord | undefined = continuation && {
      version: RECORD_VERSION,
      expected: base,
      commit,
      phase: 'awaiting-judgment',
      continuation,
    };
    // Asking to be served again, or answering in part, buys no more time.
    const until =
      earlier?.kind === kind ? entry.turnUntil : new Date(Date.now() + (entry.turnLeftMs ?? acceptance.answer_window));

    const stopped = await this.database.transaction(async (transaction) => {
      const rows = await transaction.sql<object>`
        UPDATE submissions SET state = ${kind === 'declaration' ? 'awaiting_judgment' : 'awaiting_variance'},
          landing = ${record && json(record)}, stop = ${json(stopFor(entry, kind, served.data, kept?.receipt ?? null))},
          variances = NULL, turn_left_ms = NULL, turn_until = ${stop.turn ? until : null}
        WHERE id = ${entry.id} AND state = 'queued' AND landing IS NOT DISTINCT FROM ${entry.landing}
          AND variances IS NOT DISTINCT FROM ${entry.variances && json(entry.variances)}
        RETURNING effort, commit AS submitted, ${commit}::text AS composed, ${kind}::text AS kind, turn_until`;
      await recordEvents(transaction, repository.name, 'served', rows);
      return rows.length > 0;
    });
    if (!stopped && copy) await this.copies.abandon(copy);
    this.changes.announce(topics.effort(entry.effortId), topics.line(repository.name));
  }

  /** Takes the turns whose time is up out of the line. Their copies stay, as after a first stop. True if there were any. */
  async endLapsedTurns({ repository, acceptance }: Scene, entries: Entry[]): Promise<boolean> {
    const now = new Date();
    const lapsed = entries.filter((entry) => hasLapsed(entry, now));
    for (const { id, effortId, lapses } of lapsed) {
      await this.database.transaction(async (transaction) => {
        await transaction.sql`SELECT FROM efforts WHERE id = ${effortId} FOR NO KEY UPDATE`;
        const rows = await transaction.sql<object>`
          WITH lapsed AS (
            UPDATE submissions SET turn_until = NULL
            WHERE id = ${id} AND state IN ('awaiting_judgment', 'awaiting_variance') AND request IS NULL AND turn_until <= ${now} RETURNING effort_id)
          UPDATE efforts SET lapses = lapses + 1, rests_until = ${restAfter(lapses + 1, acceptance.answer_window, now)}
          WHERE id IN (SELECT effort_id FROM lapsed) RETURNING name AS effort, lapses, rests_until`;
        await recordEvents(transaction, repository.name, 'turn_lapsed', rows);
      });
    }
    if (lapsed.length > 0) this.changes.announce(topics.line(repository.name));
    return lapsed.length > 0;
  }
}
