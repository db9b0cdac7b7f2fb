import { type Outcome, type ReviewRef, succeed } from '@landfall/contracts';
import { log, ObjectStore } from '@landfall/platform';
import { openSet, type ReviewSet, setFolder, storedSet } from '@landfall/reviews';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Catalogue } from '../catalogue.service';
import { renderer } from './renderer';

const MiB = 1024 * 1024;

/** The published sets, for readers. Nothing is kept here, or rendered, that has not been verified. */
@Injectable()
export class VerifiedSets {
  /** After `ttl`, a set is read again, so that damage to the store comes to light while it is in use. */
  private readonly sets = new LRUCache<string, ReviewSet>({
    max: 32,
    maxSize: 64 * MiB,
    sizeCalculation: ({ files }) => [...files.values()].reduce((bytes, file) => bytes + file.length, 0),
    ttl: 60_000,
  });
  private readonly pages = new LRUCache<string, string>({
    maxSize: 32 * MiB,
    sizeCalculation: (page) => page.length + 1,
  });

  constructor(
    private readonly objects: ObjectStore,
    private readonly catalogue: Catalogue,
  ) {}

  /** Reads the store, whatever is cached. */
  async afresh(ref: ReviewRef): Promise<Outcome<ReviewSet>> {
    const found = await this.catalogue.find(ref);
    return found.ok ? this.open(ref.repository, found.data.review) : found;
  }

  /** One file of the site of a review that the catalogue has. */
  async file(repository: string, review: string, name: string): Promise<Outcome<string | undefined>> {
    const cached = this.sets.get(setFolder(repository, review));
    const set = cached ? succeed(cached) : await this.open(repository, review);
    if (!set.ok) return set;
    const key = `${review}/${name}`;
    const page = this.pages.get(key) ?? (await renderer()).siteFiles(set.data).get(name)?.();
    this.pages.set(key, page);
    return succeed(page);
  }

  private async open(repository: string, review: string): Promise<Outcome<ReviewSet>> {
    const set = await openSet(storedSet(this.objects, repository, review), review);
    if (set.ok) this.sets.set(setFolder(repository, review), set.data);
    else {
      this.sets.delete(setFolder(repository, review));
      log.warn({ repository, review, faults: set.data.faults }, 'A stored review does not verify');
    }
    return set;
  }
}
