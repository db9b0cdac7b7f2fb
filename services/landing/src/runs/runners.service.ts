import { type Actor, LONGEST_WAIT_MS, type RunnerIdentity } from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Pool, type RunnerFacts } from './pool';

/** An idle runner is heard from once in each wait. */
export const SILENCE_MS = 2 * LONGEST_WAIT_MS;
const WRITE_EVERY_MS = 5000;

export async function poolOf(database: Database, repository: string): Promise<Pool> {
  const runners = await database.sql<RunnerFacts>`
      SELECT labels, environment, slots, drained, NOT has_left AND seen_at > now() - ${SILENCE_MS} * interval '1 ms' AS live
      FROM runners WHERE repositories IS NULL OR ${repository} = ANY (repositories) ORDER BY seen_at DESC`;
  return new Pool(runners);
}

@Injectable()
export class Runners {
  constructor(private readonly database: Database) {}

  /** Notes that a runner is there. If it is new, gives the earlier lives of its name, which are taken to be over. */
  async greet(actor: Actor, runner: RunnerIdentity): Promise<string[] | undefined> {
    const { instance, name, labels, environment, slots } = runner;
    const [written] = await this.database.sql<{ isNew: boolean }>`
      INSERT INTO runners (instance, name, labels, repositories, environment, slots, drained)
      VALUES (${instance}, ${name}, ${labels}, ${actor.repositories}, ${environment}, ${slots}, EXISTS (
        SELECT FROM runners WHERE drained AND name = ${name} AND repositories IS NOT DISTINCT FROM ${actor.repositories}))
      ON CONFLICT (instance) DO UPDATE SET seen_at = now(), environment = excluded.environment
      WHERE runners.repositories IS NOT DISTINCT FROM excluded.repositories
        AND (runners.environment <> excluded.environment OR runners.seen_at < now() - ${WRITE_EVERY_MS} * interval '1 ms')
      RETURNING xmax = 0 AS is_new`;
    if (!written?.isNew) return undefined;
    // They are only marked silent: two runners that share a name by mistake both carry on.
    const earlier = await this.database.sql<{ instance: string }>`
      UPDATE runners SET seen_at = least(seen_at, now() - ${SILENCE_MS} * interval '1 ms')
      WHERE name = ${name} AND instance <> ${instance} AND repositories IS NOT DISTINCT FROM ${actor.repositories}
      RETURNING instance`;
    return earlier.map((each) => each.instance);
  }

  /** False if the instance is a runner that works beyond the actor's repositories, which is left as it is. */
  async noteLeft({ repositories }: Actor, instance: string): Promise<boolean> {
    const foreign = await this.database.sql`
      WITH own AS (
        UPDATE runners SET has_left = true
        WHERE instance = ${instance} AND (${repositories}::text[] IS NULL OR repositories <@ ${repositories}) RETURNING instance)
      SELECT instance FROM runners WHERE instance = ${instance} EXCEPT SELECT instance FROM own`;
    return foreign.length === 0;
  }

  /** The last runner of each kind is kept, for its environment, and so is the last life of a drained one. */
  async forgetTheLongGone(): Promise<void> {
    await this.database.sql`
      DELETE FROM runners gone WHERE seen_at < now() - interval '1 hour' AND EXISTS (
        SELECT FROM runners later
        WHERE later.seen_at > gone.seen_at AND later.labels @> gone.labels AND (later.name = gone.name OR NOT gone.drained)
          AND later.repositories IS NOT DISTINCT FROM gone.repositories)`;
  }
}
