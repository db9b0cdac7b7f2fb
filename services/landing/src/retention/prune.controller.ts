import { type Answer, type Call, type Output, succeed } from '@landfall/contracts';
import { Database, Handles } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { Sweeper } from '../expiry/sweeper.service';
import { Submissions } from '../line/submissions.service';
import { retainedIn } from '../publication/landing-record';
import { Repositories } from '../repositories/repositories.service';
import { Snapshots } from '../snapshots/snapshots.service';
import { Continuations } from './continuations.service';
import { Copies } from './copies.service';
import { cleanupFailed } from './refusals';

@Controller()
export class PruneController {
  constructor(
    private readonly database: Database,
    private readonly repositories: Repositories,
    private readonly submissions: Submissions,
    private readonly snapshots: Snapshots,
    private readonly continuations: Continuations,
    private readonly copies: Copies,
    private readonly sweeper: Sweeper,
  ) {}

  @Handles('prune')
  async prune({ input }: Call<'prune'>): Answer<'prune'> {
    const repository = await this.repositories.find(input.repository);
    if (!repository.ok) return repository;
    const { failures, ...pruned } = await this.pruneOne(input.repository);
    return failures.length > 0 ? cleanupFailed(failures) : succeed(pruned);
  }

  @Handles('admin.prune')
  async pruneAll({ actor, input }: Call<'admin.prune'>): Answer<'admin.prune'> {
    const named = input.repository === undefined ? undefined : await this.repositories.find(input.repository);
    if (named?.ok === false) return named;
    const scope = named ? [named.data.name] : actor.repositories;
    const names = await this.database.sql<{ name: string }>`
      SELECT name FROM repositories WHERE ${scope}::text[] IS NULL OR name = ANY (${scope})`;
    const all = { repositories: names.length, objects: 0, retained: 0 };
    const failures: string[] = [];
    for (const { name } of names) {
      const pruned = await this.pruneOne(name);
      all.objects += pruned.objects;
      all.retained += pruned.retained;
      failures.push(...pruned.failures.map((failure) => `${name}, ${failure}`));
    }
    return failures.length > 0 ? cleanupFailed(failures) : succeed(all);
  }

  /** A copy that awaits a judgment has no process that owns it. Its record alone says that it is wanted. */
  private async pruneOne(repository: string): Promise<Output<'prune'> & { failures: string[] }> {
    let retained = 0;
    for (const entry of await this.submissions.entries(repository)) {
      const record = retainedIn(entry);
      if (record?.phase !== 'awaiting-judgment') continue;
      const { copy } = record.continuation;
      if (copy && (await this.snapshots.isIntact(copy))) retained++;
      else await this.continuations.discard(entry, record, 'copy');
    }
    const { deleted, failures } = await this.copies.reclaim(repository);
    return { objects: deleted + (await this.sweeper.sweep(repository)), retained, failures };
  }
}
