import { NOTES_REF, type Outcome, type Reconciled, refuse, shortId, step, succeed } from '@landfall/contracts';
import { Database, log } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Changes } from '../changes/changes.service';
import { topics } from '../changes/topics';
import type { Submission } from '../line/submission.entity';
import { Submissions } from '../line/submissions.service';
import { Mirrors } from '../mirror/mirrors.service';
import { requeue } from '../publication/publisher.service';
import { Signer } from '../publication/signer.service';
import { reaching, Repositories } from '../repositories/repositories.service';
import type { Repository } from '../repositories/repository.entity';
import { type Lost, pauseForLost } from '../repositories/rewinds';
import { Vault } from '../secrets/vault.service';
import { json } from '../storage/storable';
import { adopt, recreate } from './adoption';
import { type Arrival, arrivalsIn } from './arrivals';

const MOST_NAMED = 20;

type Finding = 'landed' | 'recovered' | 'superseded' | 'unsigned';

export function nothingFound({ name, tip, restoredTip, paused }: Repository): Reconciled {
  const none = (): Reconciled[Finding] => ({ count: 0, some: [] });
  return {
    ...{ repository: name, from: restoredTip ?? tip, to: null, waiting: 0, paused, trouble: null },
    ...{ landed: none(), recovered: none(), superseded: none(), unsigned: none() },
  };
}

/** Brings a restored repository up to what the upstream says has happened since the backup, before its line moves. */
@Injectable()
export class Reconciler {
  constructor(
    private readonly database: Database,
    private readonly repositories: Repositories,
    private readonly mirrors: Mirrors,
    private readonly submissions: Submissions,
    private readonly signer: Signer,
    private readonly vault: Vault,
    private readonly changes: Changes,
  ) {}

  /** Any number of replicas may try at once. One records what it found, in the repository's row. */
  async reconcile(restored: Repository): Promise<Outcome<object>> {
    await this.vault.readInherited();
    const arrivals = await this.askUpstream(restored);
    if (!arrivals.ok) {
      await this.repositories.noteTrouble(restored, 'unreachable', arrivals.error.message);
      return arrivals;
    }
    const live = await this.database.transaction((transaction) => this.record(transaction, restored, arrivals.data));
    const { name } = restored;
    this.changes.announce(topics.line(name), topics.notes(name));
    for (const { effortId } of live) this.changes.announce(topics.effort(effortId));
    return succeed({});
  }

  private async askUpstream(restored: Repository): Promise<Outcome<Arrival[]>> {
    // The notes come first, since one that is newer than the trunk as read would pass for a rewind.
    const notes = await reaching(restored.upstream, () => this.mirrors.read(restored, NOTES_REF));
    if (!notes.ok) return notes;
    const repository = await this.repositories.refresh(restored);
    if (!repository.ok) return repository;
    const sources = {
      mirror: await this.mirrors.of(repository.data),
      notes: notes.data,
      keys: await this.signer.publicKeys(),
    };
    return succeed(await arrivalsIn(this.database, repository.data, sources));
  }

  /** Gives the submissions that were live. */
  private async record(transaction: Database, restored: Repository, arrivals: Arrival[]): Promise<Submission[]> {
    const { name } = restored;
    const [ours] = await transaction.sql<Pick<Repository, 'paused'>>`
      UPDATE repositories SET restored_tip = NULL, trouble = NULL WHERE name = ${name} AND restored_tip IS NOT NULL RETURNING paused`;
    if (!ours) return [];
    const live = await transaction.sql<Submission>`
      WITH abandoned AS (DELETE FROM intents WHERE repository = ${name})
      SELECT * FROM submissions WHERE repository = ${name} AND ended_at IS NULL ORDER BY id FOR UPDATE`;
    await requeue(
      transaction,
      live.filter(({ state }) => state === 'publishing'),
    );

    const found = nothingFound(restored);
    const note = (finding: Finding, effort: string): void => {
      if (++found[finding].count <= MOST_NAMED) found[finding].some.push(effort);
    };
    const waiting = new Map(live.map((submission) => [submission.effort, submission]));
    const lost: Lost[] = [];
    for (const arrival of arrivals) {
      const { effort, commit, submitted, statement } = arrival;
      const held = waiting.get(effort);
      waiting.delete(effort);
      const same = held?.commit === submitted ? held : undefined;
      if (held && !same) {
        await this.supersede(transaction, held, arrival);
        note('superseded', effort);
      }
      const submission = same ?? (statement && (await recreate(transaction, arrival, statement)));
      if (!submission || !(await adopt(transaction, submission, arrival))) note('unsigned', effort);
      if (!submission) continue;
      if (arrival.onTrunk) note(same ? 'landed' : 'recovered', effort);
      else lost.push({ id: submission.id, effort, commit: submitted, landedAs: commit });
    }
    await pauseForLost(transaction, name, lost);
    if (lost.length > 0 && ours.paused !== null)
      await transaction.sql`UPDATE repositories SET paused = ${`${ours.paused} `} || paused WHERE name = ${name}`;
    await passSignedRuns(transaction, arrivals);
    await transaction.sql`
      UPDATE repositories SET reconciliation = ${json({ ...found, waiting: waiting.size })}::jsonb || jsonb_build_object('to', tip, 'paused', paused)
      WHERE name = ${name}`;
    log.info({ repository: name, found }, 'Reconciled a restored repository with its upstream');
    return live;
  }

  /** Landing it now could bring back what its author went on to change. */
  private supersede(transaction: Database, held: Submission, { submitted }: Arrival): Promise<void> {
    const message = `${shortId(held.commit)} was waiting in a backup, and its effort has since landed ${shortId(submitted)}. It keeps its Proof.`;
    const outcome = refuse('cancelled', message, [step(['status'], 'to see whether anything is left to land')]);
    return this.submissions.close(transaction, held, 'withdrawn', outcome);
  }
}

/** Notes name runs that the backup never held, and later runs must not take their numbers. */
async function passSignedRuns(transaction: Database, arrivals: Arrival[]): Promise<void> {
  const runs = arrivals.flatMap(({ statement }) => statement?.gated.results ?? []);
  const highest = runs.reduce((most, { run }) => Math.max(most, run), 0);
  await transaction.sql`
    SELECT setval(numbers, ${highest}) FROM pg_get_serial_sequence('runs', 'id') AS numbers WHERE ${highest} > nextval(numbers)`;
}
