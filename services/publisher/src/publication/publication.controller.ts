import { Readable } from 'node:stream';
import { type Draft, type Outcome, type Parcel, type ReviewRef, succeed } from '@landfall/contracts';
import { Database, Handles, ObjectStore, openParcel } from '@landfall/platform';
import { type AssembledSet, assembleSet, openSet, type ReviewSet, setFolder, storedSet } from '@landfall/reviews';
import { Controller } from '@nestjs/common';
import { Catalogue } from '../catalogue.service';
import { deleteSet, whileUnpublished } from './unpublished';

@Controller()
export class PublicationController {
  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
    private readonly catalogue: Catalogue,
  ) {}

  @Handles('review.publish')
  async publish(parcel: Parcel<Draft>): Promise<Outcome<{ review: string }>> {
    const draft = await openParcel(this.objects, parcel);
    const assembled = assembleSet(draft);
    if (!assembled.ok) return assembled;
    const { repository } = draft.identity;
    const review = assembled.data.id;
    await this.database.sql`
      INSERT INTO attempts (repository, review) VALUES (${repository}, ${review})
      ON CONFLICT (repository, review) DO UPDATE SET at = now()`;
    const stored = await whileUnpublished(this.database, repository, review, async (transaction) => {
      const set = await this.store(repository, assembled.data);
      if (set.ok) await this.enter(transaction, set.data);
      return set;
    });
    return stored?.ok === false ? stored : succeed({ review });
  }

  @Handles('review.find')
  find(ref: ReviewRef): Promise<Outcome<{ review: string }>> {
    return this.catalogue.find(ref);
  }

  /** Gives the set as the store has it, since that is what readers will get. */
  private async store(repository: string, { id, files }: AssembledSet): Promise<Outcome<ReviewSet>> {
    // An attempt that was killed may have left part of a file, under a name that the manifest does not pin.
    await deleteSet(this.objects, repository, id);
    for (const [file, bytes] of files)
      await this.objects.put(`${setFolder(repository, id)}/${file}`, Readable.from(bytes));
    return openSet(storedSet(this.objects, repository, id), id);
  }

  /** The pointer is compared and swapped in one statement. It gives way only to a run that started later. */
  private async enter(transaction: Database, { id, overview }: ReviewSet): Promise<void> {
    const { repository, commit, since, method, started_at } = overview.identity;
    await transaction.sql`
      WITH succeeded AS (DELETE FROM attempts WHERE repository = ${repository} AND review = ${id})
      INSERT INTO reviews (repository, review, commit, since, method, title, description, started_at)
      VALUES (${repository}, ${id}, ${commit}, ${since}, ${method.name}, ${overview.title}, ${overview.description.text}, ${started_at})`;
    await transaction.sql`
      INSERT INTO pointers (repository, review, started_at) VALUES (${repository}, ${id}, ${started_at})
      ON CONFLICT (repository) DO UPDATE SET review = excluded.review, started_at = excluded.started_at
      WHERE (pointers.started_at, pointers.review) < (excluded.started_at, excluded.review)`;
  }
}
