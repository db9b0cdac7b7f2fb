import { Database, ObjectStore, Passes } from '@landfall/platform';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { deleteSet, whileUnpublished } from './unpublished';

export const GRACE_MS = Symbol('how long a failed attempt is left for a retry');

/** Where a page that is too large for a message waits for the gateway. */
export const PAGE_PARCELS = 'pages';

const GRACES_BETWEEN_SWEEPS = 5;
/** No lock guards a page on its way to the gateway. */
const GRACES_FOR_A_PAGE = 10;

/**
 * Deletes what a recorded attempt wrote and did not publish, and the pages that no gateway collected. That a set has no
 * row proves nothing: the database may be empty, or older than the object store.
 */
@Injectable()
export class Sweeper implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly sweeps = new Passes('sweep of reviews', () => this.sweep(Date.now()));

  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
    @Inject(GRACE_MS) private readonly graceMs: number,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeps.every(GRACES_BETWEEN_SWEEPS * this.graceMs);
  }

  onModuleDestroy(): Promise<void> {
    return this.sweeps.stop();
  }

  private async sweep(now: number): Promise<void> {
    for await (const { key, modified } of this.objects.list(PAGE_PARCELS)) {
      if (modified.getTime() < now - GRACES_FOR_A_PAGE * this.graceMs) await this.objects.delete(key);
    }
    const before = new Date(now - this.graceMs);
    const abandoned = await this.database.sql<{ repository: string; review: string }>`
      SELECT repository, review FROM attempts WHERE at < ${before}`;
    for (const { repository, review } of abandoned) {
      await whileUnpublished(this.database, repository, review, () => deleteSet(this.objects, repository, review));
      await this.database.sql`
        DELETE FROM attempts WHERE repository = ${repository} AND review = ${review} AND at < ${before}`;
    }
  }
}
