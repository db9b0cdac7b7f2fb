import type { Call } from '@landfall/contracts';
import type { Database } from '@landfall/platform';
import type { Effort } from './effort.entity';

/** One page of a repository's open efforts, and how many there are. */
export async function listEfforts(
  database: Database,
  { repository, order, search, offset, limit }: Call<'fleet'>['input'],
): Promise<{ efforts: Effort[]; total: number }> {
  const [found] = await database.sql<{ ids: number[]; total: number }>`
    WITH matching AS NOT MATERIALIZED (
      SELECT id FROM efforts WHERE repository = ${repository} AND NOT dropped
        AND (${search} = '' OR strpos(lower(name), lower(${search})) > 0 OR strpos(lower(agent), lower(${search})) > 0)),
    live AS (SELECT effort_id, state FROM submissions WHERE repository = ${repository} AND ended_at IS NULL)
    SELECT (SELECT count(*) FROM matching) AS total, to_jsonb(array(
      SELECT id FROM matching
      ORDER BY ${order === 'busiest'} AND id NOT IN (SELECT effort_id FROM live WHERE state NOT IN ('queued', 'publishing')),
        ${order === 'busiest'} AND id NOT IN (
          SELECT effort_id FROM live UNION ALL SELECT effort_id FROM gates WHERE repository = ${repository} AND state = 'running'),
        CASE WHEN ${order === 'busiest'} THEN -id ELSE id END
      OFFSET ${offset} LIMIT ${limit})) AS ids`;
  const efforts = await database.sql<Effort>`
    SELECT efforts.* FROM unnest(${found?.ids}::bigint[]) WITH ORDINALITY AS page (id, place) JOIN efforts USING (id) ORDER BY place`;
  return { efforts, total: found?.total ?? 0 };
}
