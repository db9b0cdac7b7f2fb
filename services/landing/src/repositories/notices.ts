import type { Database } from '@landfall/platform';
import type { Repository } from './repository.entity';

/** What an owner should know about a repository as a whole. */
export async function noticesOf(database: Database, repository: Repository): Promise<string[]> {
  const [board] = await database.sql<{ notices: string[] }>`
    SELECT board->'notices' AS notices FROM boards WHERE repository = ${repository.name}`;
  const widened = await database.sql<{ job: string }>`
    SELECT job FROM job_records WHERE repository = ${repository.name} AND discredited <> '{}' ORDER BY job LIMIT 20`;
  return [
    ...(repository.paused ? [`Publication is paused. ${repository.paused}`] : []),
    ...(repository.trouble ? [`Publication is paused. ${repository.trouble.message}`] : []),
    ...(board?.notices ?? []),
    ...widened.map(
      ({ job }) =>
        `The job ${job} failed on a tree where its inputs said that nothing had changed. ` +
        'Those inputs are ignored, and it runs on every tree, until you give it others.',
    ),
  ];
}
