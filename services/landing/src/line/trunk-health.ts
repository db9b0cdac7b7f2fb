import type { Database } from '@landfall/platform';
import { recordEvents } from '../changes/events';
import type { RedTrunk, Repository } from '../repositories/repository.entity';
import { clears, type Point, redJobOf } from './chain';

/** Records that the trunk has turned red, once for each tip, or that it has since passed the job which it failed. */
export async function noteTrunkHealth(database: Database, repository: Repository, trunk: Point): Promise<void> {
  const { name, tip: commit, red: was } = repository;
  const failed = redJobOf(trunk);
  const red: RedTrunk | null = failed ? { commit, job: failed.spec.name, run: failed.result?.id ?? null } : null;
  // A tip that has yet to run the job is neither red nor mended.
  const changed = red ? was?.commit !== commit : was !== null && clears(trunk, was.job);
  if (!changed) return;
  await database.transaction(async (transaction) => {
    const noted = await transaction.sql`
      UPDATE repositories SET red = ${red} WHERE name = ${name} AND tip = ${commit} AND red IS NOT DISTINCT FROM ${was} RETURNING name`;
    if (noted.length > 0) await recordEvents(transaction, name, red ? 'trunk_red' : 'trunk_green', [red ?? { commit }]);
  });
}
