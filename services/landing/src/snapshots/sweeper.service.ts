import { Database, ObjectStore } from '@landfall/platform';
import { Inject, Injectable } from '@nestjs/common';
import { type LandingSettings, SETTINGS } from '../settings';

/** An upload or a transfer has no row, and a slow link may still be about to use it. */
const GRACES_FOR_BYTES_IN_TRANSIT = 10;

/** Deletes the objects that nothing needs: each row first, so that no row ever names a missing object. */
@Injectable()
export class Sweeper {
  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
    @Inject(SETTINGS) private readonly settings: LandingSettings,
  ) {}

  /** Gives the number of objects deleted. */
  async sweep(repository: string): Promise<number> {
    const keys = new Set([...(await this.forgetUnneeded(repository)), ...(await this.unowned(repository))]);
    for (const key of keys) await this.objects.delete(key);
    return keys.size;
  }

  private async forgetUnneeded(repository: string): Promise<string[]> {
    const forgotten = await this.database.sql<{ key: string }>`
      WITH live AS (SELECT * FROM submissions WHERE repository = ${repository} AND ended_at IS NULL)
      DELETE FROM snapshots s
      WHERE repository = ${repository} AND used_at < now() - ${this.settings.graceMs} * interval '1 ms'
        AND (NOT EXISTS (SELECT FROM proofs WHERE commit = s.commit)
          OR EXISTS (SELECT FROM submissions WHERE repository = s.repository AND commit = s.commit AND landed_as IS NOT NULL))
        AND NOT EXISTS (SELECT FROM live WHERE commit = s.commit)
        AND NOT EXISTS (SELECT FROM intents WHERE target = s.commit)
        AND NOT EXISTS (
          SELECT FROM gates WHERE repository = s.repository AND commit = s.commit AND state IN ('running', 'passed'))
        AND NOT EXISTS (SELECT FROM runs WHERE repository = s.repository AND commit = s.commit AND finished_at IS NULL)
        AND NOT EXISTS (SELECT FROM live WHERE commit = s.regenerated_for)
      RETURNING key`;
    return forgotten.map(({ key }) => key);
  }

  private async unowned(repository: string): Promise<string[]> {
    const before = Date.now() - GRACES_FOR_BYTES_IN_TRANSIT * this.settings.graceMs;
    const old: string[] = [];
    for (const kind of ['snapshots', 'compositions', 'uploads', 'transfers']) {
      for await (const { key, modified } of this.objects.list(`${kind}/${repository}`)) {
        if (modified.getTime() < before) old.push(key);
      }
    }
    const unowned = await this.database.sql<{ key: string }>`
      SELECT unnest(${old}::text[]) AS key EXCEPT SELECT key FROM snapshots WHERE repository = ${repository}
      EXCEPT SELECT landing#>>'{continuation,copy,key}' FROM submissions WHERE repository = ${repository} AND landing->'continuation' ? 'copy'`;
    return unowned.map(({ key }) => key);
  }
}
