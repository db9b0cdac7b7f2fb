import { type Answer, type Call, succeed } from '@landfall/contracts';
import { Handles } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { Submissions } from '../line/submissions.service';
import { retainedIn } from '../publication/landing-record';
import { Repositories } from '../repositories/repositories.service';
import { Snapshots } from '../snapshots/snapshots.service';
import { Sweeper } from '../snapshots/sweeper.service';
import { Continuations } from './continuations.service';
import { Copies } from './copies.service';
import { cleanupFailed } from './refusals';

@Controller()
export class PruneController {
  constructor(
    private readonly repositories: Repositories,
    private readonly submissions: Submissions,
    private readonly snapshots: Snapshots,
    private readonly continuations: Continuations,
    private readonly copies: Copies,
    private readonly sweeper: Sweeper,
  ) {}

  /** A copy that awaits a judgment has no process that owns it. Its record alone says that it is wanted. */
  @Handles('prune')
  async prune({ input }: Call<'prune'>): Answer<'prune'> {
    const repository = await this.repositories.find(input.repository);
    if (!repository.ok) return repository;
    let retained = 0;
    for (const entry of await this.submissions.entries(input.repository)) {
      const record = retainedIn(entry);
      if (record?.phase !== 'awaiting-judgment') continue;
      const { copy } = record.continuation;
      if (copy && (await this.snapshots.isIntact(copy))) retained++;
      else await this.continuations.discard(entry, record, 'copy');
    }
    const { deleted, failures } = await this.copies.reclaim(input.repository);
    const objects = deleted + (await this.sweeper.sweep(input.repository));
    return failures.length > 0 ? cleanupFailed(failures) : succeed({ objects, retained });
  }
}
