import { Database, ObjectStore, Passes } from '@landfall/platform';
import { setFolder } from '@landfall/reviews';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { deleteSet, whileUnpublished } from './unpublished';

export const GRACE_MS = Symbol('how long an object with no row is spared');

/** Where a page that is too large for a message waits for the gateway. */
export const PAGE_PARCELS = 'pages';

const GRACES_BETWEEN_SWEEPS = 5;
/** No lock guards a page on its way to the gateway. */
const GRACES_FOR_A_PAGE = 10;

/** Deletes what a failed publication wrote, and the pages that no gateway collected. */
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
    for (const { repository, review } of await this.abandoned(now - this.graceMs)) {
      await whileUnpublished(this.database, repository, review, () => deleteSet(this.objects, repository, review));
    }
  }

  private async abandoned(before: number): Promise<Iterable<{ repository: string; review: string }>> {
    const sets = new Map<string, { repository: string; review: string; touched: number }>();
    for await (const { key, modified } of this.objects.list('reviews')) {
      const [, repository = '', review = '', file] = key.split('/');
      const folder = setFolder(repository, review);
      const touched = Math.max(modified.getTime(), sets.get(folder)?.touched ?? 0);
      if (file !== undefined) sets.set(folder, { repository, review, touched });
    }
    const published = await this.database.sql<{ repository: string; review: string }>`
      SELECT repository, review FROM reviews`;
    for (const { repository, review } of published) sets.delete(setFolder(repository, review));
    return [...sets.values()].filter(({ touched }) => touched < before);
  }
}
