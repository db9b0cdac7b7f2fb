import { Database, log } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import type { GateDefinition } from '../gates/definition';
import { Definitions } from '../gates/definitions.service';
import { jobViews } from '../gates/job-views';
import { Results } from '../gates/results';
import { gatedBy } from '../gates/standing';
import { Authorities } from '../line/authority.service';
import type { Entry } from '../line/submission.entity';
import type { Mirror } from '../mirror/mirror';
import type { Repository } from '../repositories/repository.entity';
import { json } from '../storage/storable';
import { type LandingRecord, newLandingRecord } from './landing-record';

/** A submission, and the commit that the line has composed for it. */
export interface Member {
  entry: Pick<Entry, 'id'>;
  definition: Pick<GateDefinition, 'commit'>;
}

/**
 * The only way to an intent, and so to the trunk. It takes nothing from the line but a list of commits, and checks
 * every rule again from git and from rows that it holds locked.
 */
@Injectable()
export class Clearance {
  constructor(
    private readonly database: Database,
    private readonly definitions: Definitions,
    private readonly authorities: Authorities,
  ) {}

  /** True if the intent was written. */
  clear(repository: Repository, mirror: Mirror, members: Member[]): Promise<boolean> {
    const ids = members.map(({ entry }) => entry.id);
    return this.database.transaction(async (transaction) => {
      const entries = await transaction.sql<Entry>`
        SELECT id, commit, approval, submitted_at FROM submissions
        WHERE id = ANY (${ids}) AND repository = ${repository.name} AND state = 'queued' ORDER BY id FOR UPDATE`;
      const records = await this.recordsFor(transaction, repository, mirror, members, entries);
      if (typeof records === 'string') {
        log.info({ repository: repository.name, reason: records }, 'A publication was not cleared');
        return false;
      }
      const written = await transaction.sql`
        WITH intent AS (
          INSERT INTO intents (repository, expected, target, members)
          VALUES (${repository.name}, ${repository.tip}, ${records.at(-1)?.commit}, ${ids}) ON CONFLICT DO NOTHING RETURNING target)
        UPDATE submissions SET state = 'publishing', landing = ${json(records)}::jsonb -> (array_position(${ids}::bigint[], id) - 1)
        WHERE id = ANY (${ids}) AND EXISTS (SELECT FROM intent) RETURNING id`;
      return written.length > 0;
    });
  }

  /** A landing record for each member, or the rule that the batch breaks. */
  private async recordsFor(
    transaction: Database,
    repository: Repository,
    mirror: Mirror,
    members: Member[],
    entries: Entry[],
  ): Promise<LandingRecord[] | string> {
    const results = await Results.open(transaction, repository.name);
    const target = await this.definitions.gateAt(mirror, members.at(-1)?.definition.commit ?? '', results.discredited);
    const jobs = target.ok ? await results.standing(target.data) : [];
    const gated = target.ok && gatedBy(target.data, jobs);
    if (!gated) return 'a job has no pass on the tree to be pushed';

    const records: LandingRecord[] = [];
    for (const member of members) {
      const { commit } = member.definition;
      const entry = entries.find(({ id }) => id === member.entry.id);
      if (!entry) return 'a member has left the line';
      const expected = records.at(-1)?.commit ?? repository.tip;
      const { parents } = await mirror.commit(commit);
      if (parents.join() !== [expected, entry.commit].join())
        return 'a commit is not its submission merged onto the one before';
      const authority = await this.authorities.of(mirror, entry, expected, commit);
      if (!('kind' in authority)) return 'a member has no authority';
      records.push(newLandingRecord({ expected, commit, authority, gated, jobs: jobViews(jobs, entry.submittedAt) }));
    }
    return records;
  }
}
