import type { Draft, Outcome, Stop } from '@landfall/contracts';
import { Database, faultIn, log, Messenger, ObjectStore, sendAsParcel } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Sources } from '../source/sources.service';
import { Changes, RUNS } from './changes.service';
import { historyOf, stopRun } from './progress';
import type { Review } from './run';

/** Hands a finished run to the publisher, until it is published or refused. Any replica may, as often as it takes. */
@Injectable()
export class Publication {
  constructor(
    private readonly database: Database,
    private readonly messenger: Messenger,
    private readonly objects: ObjectStore,
    private readonly sources: Sources,
    private readonly changes: Changes,
  ) {}

  async publish(run: Review): Promise<void> {
    const outcome = await this.send(run).catch((error: unknown) => faultIn('the publication of a run', error));
    if (!outcome.ok && outcome.error.code !== 'not_verified') {
      await this.database.sql`UPDATE runs SET trouble = ${outcome.error.message} WHERE id = ${run.id}`;
      return;
    }
    if (outcome.ok) {
      // Even if it was cancelled meanwhile: the review is there for all to read.
      await this.database.sql`
        UPDATE runs SET state = 'published', stop = NULL, review = ${outcome.data.review}, ended_at = clock_timestamp()
        WHERE id = ${run.id} AND review IS NULL`;
    } else {
      log.error({ run: run.id, faults: outcome.data.faults }, 'The publisher refused a run');
      const stop: Stop = {
        reason: 'refused_by_publisher',
        message: outcome.error.message.slice(0, 1000).toWellFormed(),
      };
      await stopRun(this.database, run, stop);
    }
    this.changes.announce(RUNS);
  }

  private async send(run: Review): Promise<Outcome<{ review: string }>> {
    return sendAsParcel(this.objects, `transfers/${run.repository}`, await this.draftOf(run), (parcel) =>
      this.messenger.ask('review.publish', parcel),
    );
  }

  private async draftOf(run: Review): Promise<Draft> {
    const { id, repository, commit, since, method } = run;
    const [history, source] = await Promise.all([historyOf(this.database, run), this.sources.of(run)]);
    const written = history.members() as Draft['members'];
    const listedOnly = source.listing.files.filter(({ unread }) => unread).length;
    return {
      identity: {
        ...{ run: id, repository, commit, since },
        started_at: run.startedAt.toISOString(),
        finished_at: (run.finishedAt ?? run.startedAt).toISOString(),
        method,
        files: { readable: source.listing.files.length - listedOnly, listed_only: listedOnly },
        authors: history.authors(),
      },
      members: written,
      source: await source.filesCitedIn(written),
    };
  }
}
