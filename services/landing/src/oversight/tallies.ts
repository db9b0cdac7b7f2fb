import type { Database } from '@landfall/platform';
import type { Run } from '../runs/run.entity';

// A report reads running sums for each minute, hour and day, and never the submissions, however many there have been.

/** Call it in the transaction that ends them, and only there. A withdrawal is not counted. */
export async function tallyEndings(transaction: Database, submissions: number[]): Promise<void> {
  await transaction.sql`SELECT tally_endings(${submissions})`;
}

/** A flake goes to the agent that was kept waiting by it: the one proving that commit, or the last in that gate of the line. */
export async function tallyFlake(transaction: Database, { repository, job, commit }: Run): Promise<void> {
  await transaction.sql`
    SELECT tally(ARRAY[(${repository}::text, now(), coalesce(
      (SELECT agent FROM gates JOIN efforts ON efforts.id = effort_id
       WHERE gates.repository = ${repository} AND commit = ${commit} AND state = 'running' LIMIT 1),
      (SELECT agent FROM boards, jsonb_each(board->'rows') AS posted JOIN submissions ON id = posted.key::bigint
       WHERE boards.repository = ${repository} AND posted.value->>'probe' = ${commit} ORDER BY position DESC LIMIT 1)
    ), 'flake', ${job}::text, 0, 0, 0)::happening])`;
}
