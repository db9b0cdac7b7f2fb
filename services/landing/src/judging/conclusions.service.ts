import type { Answers, Asked, Conclusion, Fired, Judged, Outcome, Requests } from '@landfall/contracts';
import { Database, Messenger } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { recordEvents } from '../changes/events';
import { json } from '../storage/storable';
import { weigh, type Weighing } from './weighing';

/** An effort, by the number that conclusions are kept under. */
export interface Judge {
  repository: string;
  effortId: number;
  effort: string;
}

/**
 * An answer counts from the moment that it is committed here, in the transaction that found it still current. The
 * judgment service checks it before, and is told of it after.
 */
@Injectable()
export class Conclusions {
  constructor(
    private readonly database: Database,
    private readonly messenger: Messenger,
  ) {}

  async weigh(effortId: number, fired: Fired[], database = this.database): Promise<Weighing> {
    if (fired.length === 0) return weigh([], []);
    const rows = await database.sql<{ conclusion: Conclusion }>`
      SELECT DISTINCT ON (subject) conclusion FROM answers
      WHERE effort_id = ${effortId} AND subject = ANY (${fired.map(({ subject }) => subject)}) ORDER BY subject, id DESC`;
    return weigh(
      fired,
      rows.map(({ conclusion }) => conclusion),
    );
  }

  /** What was concluded while looking at this commit. */
  async on(effortId: number, commit: string, database: Database): Promise<Conclusion[]> {
    const rows = await database.sql<{ conclusion: Conclusion }>`
      SELECT conclusion FROM answers WHERE effort_id = ${effortId} AND commit = ${commit}`;
    return rows.map(({ conclusion }) => conclusion);
  }

  validate(
    effortId: number,
    by: string,
    open: Asked[],
    answers: Answers,
  ): Promise<Outcome<Requests['judgment.validate']['reply']>> {
    return this.messenger.ask('judgment.validate', { effort: effortId, by, open, answers });
  }

  /** A Proof stands only while its conclusions do, so one that holds the opposite verdict is withdrawn here. */
  async record(
    transaction: Database,
    judge: Judge,
    seen: { base: string; commit: string },
    conclusions: Conclusion[],
  ): Promise<void> {
    for (const conclusion of conclusions) {
      const opposite = { subject: conclusion.subject, verdict: conclusion.verdict === 'met' ? 'unmet' : 'met' };
      await transaction.sql`
        WITH withdrawn AS (DELETE FROM proofs WHERE effort_id = ${judge.effortId} AND conclusions @> ${json([opposite])})
        INSERT INTO answers (repository, effort_id, subject, conclusion, base, commit)
        VALUES (${judge.repository}, ${judge.effortId}, ${conclusion.subject}, ${json(conclusion)}, ${seen.base}, ${seen.commit})`;
    }
    await recordEvents(
      transaction,
      judge.repository,
      'concluded',
      conclusions.map((each) => ({ effort: judge.effort, ...each })),
    );
  }

  /** Delivers what the judgment service has yet to hear. True if anything is left. */
  async pass(repository: string): Promise<boolean> {
    const due = await this.database.sql<{ id: number; effortId: number; judged: Judged }>`
      SELECT id, effort_id, conclusion || jsonb_build_object('base', base, 'commit', commit) AS judged
      FROM answers WHERE repository = ${repository} AND NOT delivered ORDER BY id LIMIT 20`;
    if (due.length === 0) return false;
    const conclusions = due.map(({ judged, ...ids }) => ({ ...judged, ...ids }));
    if (!(await this.messenger.ask('judgment.record', { conclusions })).ok) return true;
    await this.database.sql`UPDATE answers SET delivered = true WHERE id = ANY (${due.map(({ id }) => id)})`;
    return this.pass(repository);
  }
}

/** The answers that say something other than what is already concluded. A contradiction is kept, to be refused. */
export function newsIn({ met, unmet }: Answers, concluded: Conclusion[]): Answers {
  const isNew = (id: string, verdict: string, why: string | null): boolean =>
    (met.includes(id) && unmet.some((each) => each.id === id)) ||
    !concluded.some((each) => each.checkpoint === id && each.verdict === verdict && each.why === why);
  return {
    met: met.filter((id) => isNew(id, 'met', null)),
    unmet: unmet.filter(({ id, why }) => isNew(id, 'unmet', why?.trim() ?? '')),
  };
}

export function hasAny({ met, unmet }: Answers): boolean {
  return met.length + unmet.length > 0;
}
